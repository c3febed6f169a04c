package engines_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.com/intutic/engines"
)

// resolve reads engine.json's text under an environment. It contacts nobody.
func resolve(file string, env map[string]string) (engines.Config, error) {
	settings, err := engines.ParseSettings([]byte(file))
	if err != nil {
		return engines.Config{}, err
	}
	return settings.Resolve(func(name string) string { return env[name] }, "")
}

func TestDefaultsFollowThePort(t *testing.T) {
	for file, want := range map[string]engines.Config{
		`{"apiKey":"ignored","q95Ms":"soon"}`: {URL: engines.DefaultURL, Ollama: true, Parallel: 1},
		`{"url":" http://127.0.0.1:8000 "}`:   {URL: "http://127.0.0.1:8000", Parallel: 8},
		`{"ollama":false,"q95Ms":12.5}`:       {URL: engines.DefaultURL, Parallel: 8, Q95Ms: 12.5},
	} {
		want.Adapter, want.Timeout = engines.Logprobs, 5*time.Second
		if got, err := resolve(file, nil); err != nil || got != want {
			t.Errorf("%s: %+v, %v", file, got, err)
		}
	}
}

func TestABadSettingIsNamedUnlessOverridden(t *testing.T) {
	for file, words := range map[string]string{
		`{"url":" "}`:          "url must be text",
		`{"model":7}`:          "model must be text",
		`{"adapter":"openai"}`: `not "openai"`,
		`{"adapter":"replay"}`: `not "replay"`,
		`{"timeoutMs":60001}`:  "timeoutMs must be a whole number from 1 to 60000",
		`{"parallel":"8"}`:     "parallel must be a whole number from 1 to 64",
		`{"structured":"yes"}`: "structured must be true or false",
	} {
		_, err := resolve(file, nil)
		wantFailure(t, err, engines.NotConfigured, words)
	}
	for _, value := range []string{"0", "65", "+4", "4.0", "1e1", "four"} {
		_, err := resolve(`{}`, map[string]string{"INTUTIC_DECIDE_PARALLEL": value})
		wantFailure(t, err, engines.NotConfigured, "INTUTIC_DECIDE_PARALLEL")
	}
	if cfg, err := resolve(`{"parallel":"many"}`, map[string]string{"INTUTIC_DECIDE_PARALLEL": " 4 "}); err != nil ||
		cfg.Parallel != 4 {
		t.Error(cfg, err)
	}
}

func TestAConfigWrittenAsJSONHasNoKey(t *testing.T) {
	cfg, _ := resolve(`{}`, map[string]string{engines.APIKeyVariable: "s3cret"})
	if text, _ := json.Marshal(cfg); cfg.APIKey != "s3cret" || strings.Contains(string(text), "s3cret") {
		t.Errorf("%s", text)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"url":"http://[::1]:80/v1","model":"m","timeoutMs":1e3,"parallel":64}`)
	f.Add(`{"url":[],"timeoutMs":-1,"parallel":1e99,"recordings":{"*":""}}`)
	f.Fuzz(func(t *testing.T, file string) {
		cfg, err := resolve(file, nil)
		if err == nil &&
			(cfg.Parallel < 1 || cfg.Parallel > 64 || cfg.Timeout <= 0 || cfg.Timeout > time.Minute || cfg.URL == "") {
			t.Fatalf("%+v", cfg)
		}
	})
}
