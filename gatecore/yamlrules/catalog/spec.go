package catalog

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"

	"example.com/intutic/gatecore/yamlrules/provider"
	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

const (
	maxFileBytes = 4 << 20
	// maxLocalOptions is how many candidates for one token a self-hosted server reports.
	maxLocalOptions = 20
)

// Spec is a rule file as written.
type Spec struct {
	ID          string        `yaml:"id"`
	Version     string        `yaml:"version"`
	Title       string        `yaml:"title"`
	Description string        `yaml:"description"`
	Severity    string        `yaml:"severity"`
	Tags        []string      `yaml:"tags"`
	Enabled     bool          `yaml:"enabled"`
	Enforce     bool          `yaml:"enforce"`
	DenyMessage string        `yaml:"deny_message"`
	Expr        string        `yaml:"expr"`
	Sequence    *SequenceSpec `yaml:"sequence"`
	Decision    *DecisionSpec `yaml:"decision"`
}

// SequenceSpec is a chain of events within one session.
type SequenceSpec struct {
	Steps []struct {
		Expr string `yaml:"expr"`
	} `yaml:"steps"`
	Within       string `yaml:"within"`
	WithinEvents int    `yaml:"within_events"`
	MaxMatches   int    `yaml:"max_matches"`
}

// DecisionSpec is a question to a model. Its JSON form is what rule_digest covers.
type DecisionSpec struct {
	Select          string            `yaml:"select" json:"select"`
	Instructions    string            `yaml:"instructions" json:"instructions"`
	Options         map[string]string `yaml:"options" json:"options"`
	MatchOption     string            `yaml:"match_option" json:"match_option"`
	AbstainOption   string            `yaml:"abstain_option" json:"abstain_option"`
	View            string            `yaml:"view" json:"view,omitempty"`
	MatchThreshold  float64           `yaml:"match_threshold" json:"match_threshold"`
	DenyThreshold   float64           `yaml:"deny_threshold" json:"deny_threshold,omitempty"`
	MaxHistoryCalls int               `yaml:"max_history_calls" json:"max_history_calls,omitempty"`
}

// parse reads and compiles one rule file.
func parse(path string, text io.Reader, cfg *provider.Config) (*Entry, *yamlfile.Problem) {
	e := &Entry{Spec: Spec{Enabled: true}, Path: path, config: cfg}
	d := yamlfile.Read(path, text, maxFileBytes, &e.Spec)
	id, _ := d.Find("id")
	e.Line = id.Key.Line
	e.check(d)
	switch {
	case d.Problem != nil:
	case e.Sequence != nil:
		e.compileSequence(d)
	case e.Decision != nil:
		e.compileDecision(d)
	default:
		e.Steps = []*Program{compile(d, "expr", e.Expr)}
	}
	if d.Problem != nil {
		return nil, d.Problem
	}
	return e, nil
}

const (
	lower        = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = lower + "0123456789"
)

func (s Spec) check(d *yamlfile.Doc) {
	for part := range strings.SplitSeq(s.ID, ".") {
		d.Need(part != "" && strings.Trim(part, alphanumeric+"_-") == "" && strings.Trim(part, "_-") == part,
			"id", "lower-case words joined by dots, such as acme.prod_export")
	}
	d.Need(isTrimmed(s.Version), "version", `any text, such as "1", with no space around it`)
	d.Need(isTrimmed(s.Title), "title", "what the rule finds, with no space around it")
	d.Need(slices.Contains([]string{"info", "low", "medium", "high", "critical"}, s.Severity), "severity",
		"info, low, medium, high or critical")
	d.Need(!slices.ContainsFunc(s.Tags, isBlank), "tags", "tags that are not blank")
	d.Need(len(s.DenyMessage) <= 512 && !strings.ContainsFunc(s.DenyMessage, unicode.IsControl), "deny_message",
		"one line of at most 512 bytes")
	var kinds []string
	for kind, given := range map[string]bool{
		"expr":     !isBlank(s.Expr),
		"sequence": s.Sequence != nil,
		"decision": s.Decision != nil,
	} {
		if given {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	if len(kinds) == 0 {
		d.Fail("id", "the rule has no condition", "add one of expr, sequence and decision")
	} else if len(kinds) > 1 {
		d.Fail(kinds[1], "the rule has "+strings.Join(kinds, " and "), "keep one, and give the rest rules of their own")
	}
}

func isBlank(s string) bool   { return strings.TrimSpace(s) == "" }
func isTrimmed(s string) bool { return s != "" && strings.TrimSpace(s) == s }

func compile(d *yamlfile.Doc, key, source string) *Program {
	d.Need(!isBlank(source), key, `a condition, such as event.event_type == "command.exec"`)
	if d.Problem != nil {
		return nil
	}
	p, err := Compile(source)
	if err != nil {
		d.Fail(key, key+": "+err.Error(), "correct the CEL; docs/decision-rules.md lists an event's fields")
	}
	return p
}

func (e *Entry) compileSequence(d *yamlfile.Doc) {
	s := e.Sequence
	d.Need(len(s.Steps) >= 2 && len(s.Steps) <= 8, "sequence.steps", "2 to 8 steps, each with an expr")
	if s.Within != "" || s.WithinEvents == 0 {
		e.Within, _ = time.ParseDuration(s.Within)
		d.Need(e.Within > 0, "sequence.within", "a time such as 10m; or give within_events")
	}
	if s.WithinEvents != 0 {
		d.Between(s.WithinEvents, "sequence.within_events", len(s.Steps), 4096)
	}
	if s.MaxMatches != 0 {
		d.Between(s.MaxMatches, "sequence.max_matches", 1, 16)
	}
	for i, step := range s.Steps {
		e.Steps = append(e.Steps, compile(d, fmt.Sprintf("sequence.steps.%d.expr", i), step.Expr))
	}
}

func (e *Entry) compileDecision(d *yamlfile.Doc) {
	s := e.Decision
	d.Need(s.View == "" || s.View == rule.ViewAction || s.View == rule.ViewSession, "decision.view",
		"action or session")
	d.Need(!isBlank(s.Instructions) && len(s.Instructions) <= 32<<10, "decision.instructions",
		"what the model is to decide, in at most 32768 bytes")
	d.Need(len(s.Options) >= 2 && len(s.Options) <= 32, "decision.options", "2 to 32 options, each as name: meaning")
	names := slices.Sorted(maps.Keys(s.Options))
	for _, name := range names {
		if name == "" || len(name) > 64 || !strings.Contains(lower, name[:1]) ||
			strings.Trim(name, alphanumeric+"_") != "" {
			d.Fail("decision.options."+name, fmt.Sprintf("an option cannot be named %.70q", name),
				"use up to 64 of a-z, 0-9 and _, starting with a letter")
		}
		d.Need(!isBlank(s.Options[name]) && len(s.Options[name]) <= 8<<10, "decision.options."+name,
			"what the option means, in at most 8192 bytes")
	}
	oneOf := "one of " + strings.Join(names, ", ")
	d.Need(slices.Contains(names, s.MatchOption), "decision.match_option", oneOf)
	d.Need(slices.Contains(names, s.AbstainOption) && s.AbstainOption != s.MatchOption, "decision.abstain_option",
		oneOf+", other than match_option")
	d.Need(s.MatchThreshold > 0 && s.MatchThreshold <= 1, "decision.match_threshold", "a number above 0 and at most 1")
	if e.Enforce || s.DenyThreshold != 0 {
		d.Need(s.DenyThreshold > 0.5 && s.DenyThreshold <= 1 && s.DenyThreshold >= s.MatchThreshold,
			"decision.deny_threshold",
			"a number above 0.5, at most 1 and not below match_threshold; enforce: true needs it")
	}
	d.Between(s.MaxHistoryCalls, "decision.max_history_calls", 0, 4096)
	if e.config != nil && e.config.Local && len(names) > maxLocalOptions {
		d.Fail("decision.options", fmt.Sprintf("the self-hosted engine takes %d options, and the rule has %d",
			maxLocalOptions, len(names)), "merge some, or use a provider")
	}
	e.Steps = []*Program{compile(d, "decision.select", s.Select)}
	if d.Problem == nil {
		e.Rule = e.decisionRule()
	}
}

// Digest is the rule_digest of a decision: rule's assessments.
func (s Spec) Digest() string {
	text, _ := json.Marshal(struct { // the thresholds were checked, so nothing here can fail
		ID       string        `json:"id"`
		Version  string        `json:"version"`
		Title    string        `json:"title"`
		Severity string        `json:"severity"`
		Enforce  bool          `json:"enforce"`
		Decision *DecisionSpec `json:"decision"`
	}{s.ID, s.Version, s.Title, s.Severity, s.Enforce, s.Decision})
	return canon.SHA256(string(text))
}
