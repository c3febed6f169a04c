package tui_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/tui"
)

// emptyProject opens the studio on a folder with no rule, for a user whose agent has pushed and read.
func emptyProject(t *testing.T) *studio {
	user := t.TempDir()
	t.Setenv("HOME", user)
	const line = `{"type":"assistant","sessionId":"s%d","cwd":"/repo","message":{"content":` +
		`[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"%s%d"}}]}}` + "\n"
	var transcript strings.Builder
	for i := range 120 {
		command := []string{"git push origin topic", "cat notes", "ls src"}[i%3]
		fmt.Fprintf(&transcript, line, i, i, command, i)
	}
	must(t, home.WriteFile(filepath.Join(user, ".claude/projects/repo/a.jsonl"), []byte(transcript.String()), 0o600))
	return open(t, home.Home{Dir: t.TempDir()}, t.TempDir(), tui.Options{}).press("")
}

func TestAnEmptyProjectLeadsFromTranscriptsToAStarterRulesQueue(t *testing.T) {
	s := emptyProject(t).sees("Find your calls", "discards-work", "--demo")
	s.press("t enter").sees("120 calls in the store")
	s.press("enter").sees("discards-work", "learned judge", "most uncertain first").lacks("engine")
}

func TestARuleOfOnesOwnLearnsFromItsFirstLabels(t *testing.T) {
	s := emptyProject(t).press("t enter n")
	s.write("pushes").press("tab").write("Does this push?").press("tab").write("A person pushes.").press("tab enter")
	s.sees("pushes", "learned judge").lacks("engine")
	for range 30 {
		isPush := strings.Contains(s.Item(s.Place.Call).Input, "push")
		s.press(map[bool]string{true: "r", false: "a"}[isPush])
	}
	s.sees("out-of-fold", "100.0%")
	equal(t, "a judge has been learned", s.Desk.Learned != nil, true)
}

func TestJudgesAreComparedSideBySideAndOneIsChosen(t *testing.T) {
	t.Parallel()
	s := newWorld(t).labelled().studio()
	s.press("J").sees("● model", "○ learned", "○ cascade")
	s.press("down down down enter").sees("Judges, side by side", "recall", "100.0% 12/12", "adds to a call", "µs")
	s.press("esc J up enter").sees("learned judge", "out-of-fold")
	equal(t, "the choice is kept", judge.Chosen(s.Project.Home, s.Desk.Rule), judge.Learned)
}

func TestASweepAgainstTheStartersCasesAsksFirst(t *testing.T) {
	s := emptyProject(t).press("t enter down enter b down").sees("rewrites-history", "▸ git push")
	s.press("a").sees("Sweep git push?", "The starter refuses").press("a").sees("Sweep git push?")
	s.press("r").sees("Kept git", "0 swept")
}
