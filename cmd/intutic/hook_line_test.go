package main

import (
	"strings"
	"testing"
)

func TestEverySpellingOfAHooksLineMeansTheSame(t *testing.T) {
	for _, line := range []string{
		"hook --harness codex PreToolUse --home /h",
		"hook PreToolUse --agent codex --home /h",
		"hook --home=/h --harness=codex PreToolUse",
	} {
		if c, homeDir, ok := parseHook(strings.Fields(line)); !ok || c.misuse != nil || c.Harness != "codex" ||
			c.Event != "PreToolUse" || homeDir != "/h" {
			t.Errorf("%s: got %+v at %q", line, c, homeDir)
		}
	}
	for _, line := range []string{
		"hook --harness codex --what",
		"hook --harness codex a b",
		"hook --harness codex --home",
		"hook --home /h",
	} {
		if c, _, ok := parseHook(strings.Fields(line)); !ok || c.misuse == nil {
			t.Errorf("%s: got %+v", line, c)
		}
	}
}
