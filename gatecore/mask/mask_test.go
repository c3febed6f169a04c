package mask

import (
	"strings"
	"testing"
)

func TestCredentialsAreMaskedOnce(t *testing.T) {
	for text, want := range map[string]string{
		"API_KEY=abc make":                         "API_KEY=[redacted] make",
		`curl -H "Authorization: Bearer abc" host`: `curl -H "Authorization: Bearer [redacted]" host`,
		"psql postgres://app:p@ss@db.prod/x":       "psql postgres://app:***@db.prod/x",
		"https://h/f?sig=abc&v=2":                  "https://h/f?sig=[redacted]&v=2",
		"use ghp_" + strings.Repeat("a", 36):       "use [redacted]",
		"a -----BEGIN RSA PRIVATE KEY-----\nMII":   "a [redacted]",
	} {
		if got := Text(text); got != want || Text(got) != got {
			t.Errorf("%q: got %q, then %q", text, got, Text(got))
		}
	}
}

// Any mask costs a call its eligibility to be blocked.
func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{"max_tokens=5", "grep -r password .", "if token == x", "ssh git@host:repo", "curl http://host:8080/a@b", "ana@example.org,123-45-6789", "task-runner-for-the-nightly-build"} {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestJSONIsMaskedByValueAndStaysValid(t *testing.T) {
	for text, want := range map[string]string{
		`{"db":{"Pass-Word":{"a":1}},"l":["token=\"x\""]}`: `{"db":{"Pass-Word":"[redacted]"},"l":["token=\"[redacted]\""]}`,
		`{ "tokens": 5, "secret": "", "has_token": true }`: `{ "tokens": 5, "secret": "", "has_token": true }`,
		`{"cut": "secret=abc`:                              `{"cut": "secret=[redacted]`,
	} {
		if got := JSON(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
