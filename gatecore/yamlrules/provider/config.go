// Package provider reads the configuration of decision: rules, and asks a hosted model over the
// decisions-v1 protocol. It is not public API.
package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

// Protocol is the one wire format that providers speak.
const Protocol = "decisions-v1"

const maxConfigBytes = 512 << 10

// Config is the file given to --decision-config, with its defaults filled in.
type Config struct {
	Version         string         `yaml:"version"`
	InstallationID  string         `yaml:"installation_id"`
	BudgetMs        int            `yaml:"budget_ms"`
	TimeoutMs       int            `yaml:"timeout_ms"`
	MaxRequestBytes int            `yaml:"max_request_bytes"`
	Content         string         `yaml:"content"`
	OperatorContext map[string]any `yaml:"operator_context"`
	Provider        Endpoint       `yaml:"provider"`
	State           Limits         `yaml:"state"`
	// Local means that the self-hosted engine answers, and Provider is not used.
	Local bool `yaml:"-"`

	operatorContext string
}

// Endpoint is a hosted model, and how to reach it.
type Endpoint struct {
	Protocol         string            `yaml:"protocol"`
	URL              string            `yaml:"endpoint"`
	Model            string            `yaml:"model"`
	ExpectedModel    string            `yaml:"expected_model"`
	TokenEnv         string            `yaml:"token_env"`
	TokenFile        string            `yaml:"token_file"`
	Headers          map[string]string `yaml:"headers"`
	CAFile           string            `yaml:"ca_file"`
	ProxyURL         string            `yaml:"proxy_url"`
	MaxResponseBytes int               `yaml:"max_response_bytes"`
	Routing          *Routing          `yaml:"routing"`
}

// Routing is OpenRouter's choice among the services that host a model.
type Routing struct {
	AllowFallbacks bool   `yaml:"allow_fallbacks" json:"allow_fallbacks"`
	DataCollection string `yaml:"data_collection" json:"data_collection"`
	ZDR            bool   `yaml:"zdr" json:"zdr,omitempty"`
}

// Limits bounds the session history.
type Limits struct {
	MaxSessions int `yaml:"max_sessions"`
	MaxCalls    int `yaml:"max_calls"`
	MaxBytes    int `yaml:"max_bytes"`
	IdleTTLMs   int `yaml:"idle_ttl_ms"`
}

func defaults() *Config {
	return &Config{
		InstallationID:  "local",
		BudgetMs:        1000,
		TimeoutMs:       1000,
		MaxRequestBytes: 128 << 10,
		Content:         "redacted",
		Provider:        Endpoint{Protocol: Protocol, MaxResponseBytes: 64 << 10},
		State:           Limits{128, 64, 32 << 20, 3_600_000},
	}
}

// Local is the configuration of the self-hosted engine when there is no file.
func Local() *Config {
	c := defaults()
	c.Local, c.BudgetMs, c.TimeoutMs = true, 0, 0
	return c
}

// Load reads a protected file. It reads no token and contacts nobody. With local, the file needs no provider.
func Load(path string, local bool) (*Config, error) {
	text, err := home.ReadProtected(path, maxConfigBytes, home.FromWriting)
	if err != nil {
		return nil, err
	}
	return parse(path, bytes.NewReader(text), local)
}

func parse(path string, text io.Reader, local bool) (*Config, error) {
	c := defaults()
	d := yamlfile.Read(path, text, maxConfigBytes, c)
	c.Local = local
	d.Need(c.Version == "1", "version", `version: "1"`)
	d.Need(c.InstallationID != "" && len(c.InstallationID) <= 128, "installation_id", "a name of 1 to 128 bytes")
	d.Between(c.BudgetMs, "budget_ms", 1, 8000)
	d.Between(c.TimeoutMs, "timeout_ms", 1, 8000)
	d.Between(c.MaxRequestBytes, "max_request_bytes", 1, 1<<20)
	d.Need(c.Content == "redacted" || c.Content == "raw", "content", "redacted or raw")
	d.Between(c.State.MaxSessions, "state.max_sessions", 1, 4096)
	d.Between(c.State.MaxCalls, "state.max_calls", 1, 4096)
	d.Between(c.State.MaxBytes, "state.max_bytes", 1<<10, 256<<20)
	d.Between(c.State.IdleTTLMs, "state.idle_ttl_ms", 1000, 86_400_000)
	if len(c.OperatorContext) > 0 {
		data, _ := json.Marshal(c.OperatorContext) // what JSON cannot hold leaves nothing to parse
		value, err := canon.Parse(data)
		c.operatorContext = canon.String(value)
		d.Need(err == nil && len(c.operatorContext) <= 32<<10, "operator_context",
			"a mapping with text keys, of at most 32768 bytes as JSON")
	}
	if _, given := d.Find("provider"); given || !local {
		d.Need(given, "provider", "the endpoint, model and token_env; or pass --decision-engine local")
		c.Provider.check(d)
	}
	if d.Problem != nil {
		return nil, d.Problem
	}
	// A second is a hosted model's time. The self-hosted engine has a timeout of its own.
	for key, ms := range map[string]*int{"budget_ms": &c.BudgetMs, "timeout_ms": &c.TimeoutMs} {
		if _, given := d.Find(key); local && !given {
			*ms = 0
		}
	}
	return c, nil
}

// Digest changes with any value, and so keeps apart histories that were captured differently.
func (c *Config) Digest() string { return canon.SHA256(string(home.JSON(c, ""))) }

// Budget is the time that all rules share on one call, and Timeout that of one rule; 0 sets no limit.
func (c *Config) Budget() time.Duration  { return time.Duration(c.BudgetMs) * time.Millisecond }
func (c *Config) Timeout() time.Duration { return time.Duration(c.TimeoutMs) * time.Millisecond }

// Raw reports whether credentials are sent unmasked.
func (c *Config) Raw() bool { return c.Content == "raw" }

// Setting is what the configuration adds to a rule that asks q.
func (c *Config) Setting(q engines.Question) rule.Setting {
	s := rule.Setting{Raw: c.Raw(), OperatorContext: c.operatorContext}
	if !c.Local {
		s.Provider = Protocol + " " + strings.TrimSpace(string(home.JSON(c.Provider.Routing, "")))
		s.MaxState = c.MaxRequestBytes - (len(c.Provider.request("{}", q)) - len("{}"))
	}
	return s
}

// returnedModel is the name that every reply must give.
func (p Endpoint) returnedModel() string { return cmp.Or(p.ExpectedModel, p.Model) }
