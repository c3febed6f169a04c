package provider

import (
	"strings"
	"testing"
	"time"
)

const minimal = "version: \"1\"\nprovider:\n  endpoint: https://provider.invalid/v1/decisions\n  model: m\n" +
	"  token_env: T\n"

func TestOmittedKeysHaveTheirDefaults(t *testing.T) {
	c, err := parse("c", strings.NewReader(minimal+"state: {max_calls: 8}"), false)
	if err != nil || c.Budget() != time.Second || c.Timeout() != time.Second || c.MaxRequestBytes != 131072 ||
		c.Raw() ||
		c.Provider.MaxResponseBytes != 65536 || c.State != (Limits{128, 8, 33554432, 3600000}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTheSelfHostedEngineNeedsNoProviderAndKeepsItsOwnTimeout(t *testing.T) {
	c, err := parse("c", strings.NewReader("version: '1'\nbudget_ms: 5000\noperator_context: {b: 1, a: [x]}"), true)
	if err != nil || c.Budget() != 5*time.Second || c.Timeout() != 0 || c.operatorContext != `{"a":["x"],"b":1}` {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestABadConfigurationIsBlamedOnItsLineAndNeverShowsASecret(t *testing.T) {
	swap := func(old, with string) string { return strings.Replace(minimal, old, with, 1) }
	for text, want := range map[string]string{
		"version: '1'":                                       "c:1: provider is missing",
		swap(`"1"`, "2"):                                     "c:1: version",
		swap("https", "http"):                                "c:3: provider.endpoint",
		swap("//", "//u:hush@"):                              "c:3: provider.endpoint",
		swap("decisions", "d?key=hush"):                      "c:3: provider.endpoint",
		swap(": T", ": pplx-hush"):                           "c:5: provider.token_env",
		swap("token_env: T", "token: hush"):                  `c:5: unknown key "token"`,
		swap("token_env: T", "token_file: t"):                "c:5: provider.token_file",
		minimal + "  token_file: /t":                         "c:6: provider needs exactly one",
		minimal + "  proxy_url: http://u:hush@proxy.invalid": "c:6: provider.proxy_url",
		minimal + "  proxy_url: socks5://proxy.invalid":      "c:6: provider.proxy_url",
		minimal + "  headers: {X-Api-Key: hush}":             "c:6: the header X-Api-Key belongs",
		minimal + "  headers: {Host: h}":                     "c:6: the header Host belongs",
		minimal + "  headers: {X-A: a, x-a: b}":              "c:6: the header x-a is given twice",
		minimal + "  headers: {X-A: \"a\\r\\nB: b\"}":        "c:6: the header X-A is not valid",
		minimal + "  routing: {zdr: true}":                   "c:6: provider.routing.data_collection is missing",
		minimal + "  max_response_bytes: 10":                 "c:6: provider.max_response_bytes",
		minimal + "budget_ms: 8001":                          "c:6: budget_ms",
		minimal + "timeout_ms: 0":                            "c:6: timeout_ms",
		minimal + "content: full":                            "c:6: content",
		minimal + "state: {idle_ttl_ms: 5}":                  "c:6: state.idle_ttl_ms",
		minimal + "operator_context: {a: {1: .inf}}":         "c:6: operator_context",
	} {
		if _, err := parse("c", strings.NewReader(text), false); err == nil || !strings.HasPrefix(err.Error(), want) ||
			strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
