package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheExamplesOfTheRuleAndGatePagesWork(t *testing.T) {
	script := "exec intutic decide configure --url $ENGINE --model fake\n"
	var sops string
	for _, page := range []string{"rules.md", "gate.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		for _, command := range regexp.MustCompile(`(?m)^intutic .*`).FindAll(text, -1) {
			script += "exec " + string(command) + "\n"
		}
		if block := regexp.MustCompile("(?s)```markdown\n(.*?)```").FindSubmatch(text); block != nil {
			sops += "-- .intutic/sops/" + page + " --\n" + string(block[1])
		}
	}
	dir := t.TempDir()
	script += "stdout 'holds 1 decide and 3 deterministic rules'\n! stdout '! Workspace'\n" + sops
	if err := os.WriteFile(filepath.Join(dir, "docs.txtar"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir)
}
