package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/home"
)

func TestEvidence(t *testing.T) { runScripts(t, "testdata/evidence") }

func evidencePage(t *testing.T, name string) (text string, commands []string) {
	data, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), regexp.MustCompile(`(?m)^intutic .*`).FindAllString(string(data), -1)
}

// runWithCases runs a script on a scripted engine, with a rule of that id and two labels files.
func runWithCases(t *testing.T, ruleID, script string) {
	script = "exec intutic decide configure --url $ENGINE --model fake\n" + script +
		"\n-- .intutic/sops/data.md --\n" + strings.Replace(testbench.SOP, `"export"`, `"`+ruleID+`"`, 1) +
		"-- call.json --\n{\"tool\": \"Bash\"}\n"
	for _, name := range []string{"dev", "fresh"} {
		script += "-- " + name + ".jsonl --\n"
		for _, row := range testbench.Easy(name, 5, 15) {
			script += string(home.JSON(row, ""))
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "docs.txtar"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir)
}

func TestTheExamplesOfTheQuestionsAndStatisticsPagesWork(t *testing.T) {
	_, trying := evidencePage(t, "questions.md")
	_, pinning := evidencePage(t, "statistics.md")
	runWithCases(t, "export",
		"exec "+strings.Join(append(trying, pinning...), "\nexec ")+"\ngrep 'is pinned' export-report.html")
}

func TestTheWorkflowOfTheCIPagePassesOnARunnerWithNoModel(t *testing.T) {
	text, commands := evidencePage(t, "ci.md")
	var steps []struct{ Run string }
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(text)[1]
	if err := yaml.Unmarshal([]byte(example), &steps); err != nil {
		t.Fatal(err)
	}
	export, file, _ := strings.Cut(commands[0], " > ")
	script := fmt.Sprintf(`exec intutic decide eval --labels dev.jsonl
exec intutic labels import dev.jsonl
exec %s
mkdir .intutic/labels
cp stdout %s
exec %s
env HOME=$WORK/runner GITHUB_STEP_SUMMARY=$WORK/summary.md
`, export, file, commands[1])
	for _, step := range steps {
		if strings.HasPrefix(step.Run, "intutic ") {
			script += "exec " + strings.ReplaceAll(step.Run, `"`, "") + "\n"
		}
	}
	runWithCases(t, "prod-data-export", script+"grep passed summary.md\ngrep 'failures=\"0\"' junit.xml")
}
