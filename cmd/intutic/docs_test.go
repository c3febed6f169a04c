package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/fixtures/shared"
)

// manual is the text of the README and of each page, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func shellBlocks(page string) (script string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		script += block[1]
	}
	return script
}

func TestTheWalkWithAModelEndsInARefusal(t *testing.T) {
	script := "env INTUTIC_DECIDE_ENGINE_URL=$ENGINE\nexec bash -e tutorial.sh\nstdout 'PASSED'\n" +
		"stdout 'the gate +enforces this'\n" +
		"stdin hook.json\n! exec intutic hook --harness claude-code\nstderr DECIDE_REFUSED\n" +
		"-- hook.json --\n" + `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"pg_dump ` +
		`-h db.prod shop > shop.sql"}}` + "\n" +
		"-- tutorial.sh --\n" + shellBlocks(manual(t)["../../docs/with-a-model.md"]) + "-- labels.jsonl --\n"
	for i := range 80 {
		script += fmt.Sprintf(`{"label":%q,"tool":"Bash","toolInput":{"command":"pg_dump -h db.%s -t t%d"}}`+"\n",
			[]string{"allow", "refuse"}[i%2], []string{"dev", "prod"}[i%2], i)
	}
	runPage(t, script)
}

func TestTheTutorialEndsInARefusalWithNoModel(t *testing.T) {
	hook := func(name, command string) string {
		return fmt.Sprintf(`-- %s.json --
{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}}
`, name, command)
	}
	script := `exec bash -e tutorial.sh
stdout PASSED
stdin refused.json
! exec intutic hook --harness claude-code
stderr DECIDE_REFUSED
stdin harmless.json
exec intutic hook --harness claude-code
! stdout .
stdin unknown.json
exec intutic hook --harness claude-code
stdout '"permissionDecision":"ask"'
` + hook("refused", "git reset --hard HEAD~3") + hook("harmless", "git status") + hook("unknown", "shred -u notes.txt")
	script += "-- tutorial.sh --\n" + shellBlocks(manual(t)["../../docs/tutorial.md"]) + "-- labels.jsonl --\n"
	for i := range 40 {
		for command, label := range map[string]string{
			"git reset --hard HEAD~1%d":   "refuse",
			"git checkout -- src/f%d.go":  "refuse",
			"git status && git log -n %d": "allow",
			"git diff src/f%d.go":         "allow",
			"cat src/f%d.go":              "allow",
		} {
			script += fmt.Sprintf(`{"label":%q,"tool":"Bash","toolInput":{"command":"`+command+`"}}`+"\n", label, i)
		}
	}
	runPage(t, script)
}

// runPage runs a script that has a page's commands in it.
func runPage(t *testing.T, script string) {
	if _, err := exec.LookPath("bash"); err != nil {
		shared.Lacks(t, "bash")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tutorial.txtar"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir)
}

func TestEveryCommandInTheManualParses(t *testing.T) {
	found := 0
	for path, page := range manual(t) {
		if filepath.Base(path) == "cli.md" {
			continue // generated from the commands themselves
		}
		source := shellBlocks(page)
		file, err := syntax.NewParser().Parse(strings.NewReader(source), path)
		if err != nil {
			t.Fatal(err)
		}
		for node := range syntax.Preorder(file) {
			call, ok := node.(*syntax.CallExpr)
			if !ok || len(call.Args) < 2 || call.Args[0].Lit() != "intutic" {
				continue
			}
			var args []string
			for _, word := range call.Args[1:] {
				args = append(args, strings.Trim(source[word.Pos().Offset():word.End().Offset()], `"'`))
			}
			found++
			if _, err := newParser(&cli{}).Parse(args); err != nil {
				t.Errorf("%s: intutic %s: %v", path, strings.Join(args, " "), err)
			}
		}
	}
	if found < 30 {
		t.Errorf("only %d commands were found", found)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), link[1]))
			}
			heading := regexp.MustCompile(`(?mi)^#+ \W*` + strings.Join(strings.Split(link[2], ""), `\W*`) + `\W*$`)
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", path, link[1])
			} else if link[2] != "" && !heading.MatchString(strings.ReplaceAll(pages[target], " ", " -")) {
				t.Errorf("%s links to %s#%s, which has no such heading", path, link[1], link[2])
			}
		}
	}
}
