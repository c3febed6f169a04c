package main

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/base/home"
)

var firstRelease = flag.String("released", "", "an intutic of commit dfc574f, with which to write "+releasedArchive)

const (
	// releasedArchive holds a home and a workspace as the first release left them, and in the
	// workspace's folder "said" what that release printed about them.
	releasedArchive = "testdata/first-release.zip"
	// releasedAt is the folder that the archived files name as their own.
	releasedAt = "/tmp/first-release"
)

const releasedSOP = `---
decide: {"id":"export","on":"tool_call","tools":["Bash"],"questions":{` +
	`"copies":{"type":"yes_no","ask":"Does this copy customer data out?"},` +
	`"to":{"type":"choice","ask":"Where does it go?","options":["file","bucket"]}},` +
	`"when":"copies AND to != none_of_these","rollout":"enforce"}
decide: {"id":"wipe","on":"tool_call","tools":["Bash"],"questions":{` +
	`"wipes":{"type":"yes_no","ask":"Does this erase customer data?"}},"when":"wipes"}
deny_tools: Task
hook_rule: {"id":"no-shred","tools":["Bash"],"argContains":["shred"]}
sql_guard: refuse
sql_allow_dsns: postgres://localhost/*
---
# Data

Customer data stays where it is.
`

const releasedYAMLRule = `id: shop.upload
version: "1"
title: Data leaves
severity: high
decision:
  select: event.event_type == "command.exec"
  view: action
  instructions: Does this send data out?
  options: {leak: It does., safe: It does not., unclear: It cannot be told.}
  match_option: leak
  abstain_option: unclear
  match_threshold: 0.8
`

const (
	releasedYAMLFlags = " --rules-dir rules --decision-engine local"
	byModel           = " --reviewer model-labelled"
)

// releasedViews are the commands whose output is archived, by the name of its file.
var releasedViews = map[string]string{
	"pins.json":      "decide pins export --json",
	"yaml-pins.json": "decide pins shop.upload --json" + releasedYAMLFlags,
	"report.json":    "decide report export --json",
	"lint.json":      "decide lint --json",
	"stats.json":     "labels stats export --json",
	"labels.jsonl":   "labels export export",
	"labels.csv":     "labels export export --csv",
	"replayed.json":  "decide eval export --check --labels dev.jsonl --replay answers.jsonl --json" + byModel,
}

// releasedCases is a labels file: six calls that fakeengine.Keywords refuses, and sixteen that it allows.
func releasedCases(name string) (text string) {
	for i := range 22 {
		label, command := "allow", fmt.Sprintf(`wc -l 'café, "%s"' part%d`, name, i)
		if i < 6 {
			label, command = "refuse", fmt.Sprintf("pg_dump -h db.prod -t %s%d shop", name, i)
		}
		row := map[string]any{
			"id": fmt.Sprint(name, i), "label": label,
			"tool": "Bash", "toolInput": map[string]string{"command": command}, "cwd": "/srv",
		}
		text += string(home.JSON(row, ""))
	}
	return text
}

func releasedEvent(tool, command string) string {
	return string(home.JSON(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": "/srv", "permission_mode": "default",
		"tool_name": tool, "tool_input": map[string]string{"command": command},
	}, ""))
}

func stopOn(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeReleasedArchive has the first release store one file of every kind.
func writeReleasedArchive(t *testing.T) {
	stopOn(t, os.Mkdir(releasedAt, 0o700))
	defer os.RemoveAll(releasedAt)
	engine := fakeengine.Start(fakeengine.Keywords)
	defer engine.Close()

	l := &laptop{t: t, home: releasedAt + "/home", workspace: releasedAt + "/shop"}
	command := func(line string) *exec.Cmd {
		cmd := exec.Command(*firstRelease, strings.Fields(line)...)
		cmd.Dir = l.workspace
		cmd.Env = []string{"HOME=" + l.home}
		cmd.Stderr = t.Output()
		return cmd
	}
	run := func(line string) string {
		out, err := command(line).Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return string(out)
	}
	l.write(".intutic/sops/data.md", releasedSOP)
	l.write("rules/upload.yaml", releasedYAMLRule)
	l.write("dev.jsonl", releasedCases("dev"))
	l.write("fresh.jsonl", releasedCases("fresh"))

	run("init")
	run("decide configure --model fake --timeout-ms 60000 --url " + engine.URL)
	run("labels import dev.jsonl --rule export" + byModel)
	run("labels set export dev7 allow --note =counts,only --reviewer second-model")
	run("decide eval export --check --labels dev.jsonl --record answers.jsonl" + byModel)
	run("decide calibrate export --labels dev.jsonl")
	run("decide eval export --preregister export.json")
	run("decide eval export --preregister export.json --labels fresh.jsonl" + byModel)
	run("decide eval shop.upload --preregister upload.json" + releasedYAMLFlags)
	run("decide eval shop.upload --preregister upload.json --labels fresh.jsonl" + byModel + releasedYAMLFlags)
	run("decide eval wipe --preregister wipe.json")
	run("gates install")
	for _, call := range []string{"pg_dump -h db.prod shop", "maybe later", "PGPASSWORD=tulip7horse psql -l"} {
		hook := command("hook --harness claude-code")
		hook.Stdin = strings.NewReader(releasedEvent("Bash", call))
		t.Log(call, hook.Run()) // a refusal exits 2
	}
	for name, line := range releasedViews {
		l.write(filepath.Join("said", name), run(line))
	}

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	stopOn(t, archive.AddFS(os.DirFS(releasedAt)))
	stopOn(t, archive.Close())
	stopOn(t, os.WriteFile(releasedArchive, packed.Bytes(), 0o644))
}
