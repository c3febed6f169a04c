package snapshot_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
)

func fires(s *snapshot.Snapshot, c call.Call) bool {
	_, lines := s.For(c.Tool)
	return slices.ContainsFunc(lines, func(l snapshot.Line) bool { return l.Matches(c) })
}

func TestAHookRuleMeansTheSameAfterTheSnapshot(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`a()\.^" é`)), 1, 2, -1)
	shared.Property(t, func(rt *rapid.T) {
		has, lacks := rapid.SliceOfN(text, 0, 2).Draw(rt, "has"), rapid.SliceOfN(text, 0, 2).Draw(rt, "lacks")
		c := call.New("mcp__a.b", canon.Object{}.With("x", strings.Join(rapid.SliceOf(text).Draw(rt, "call"), "")), "")
		line := canon.Object{}.With("id", "x").With("tools", []string{c.Tool}).With("argContains", has).
			With("argNotContains", lacks)
		w := &sop.Workspace{Files: []*sop.File{sop.Parse("a.md", "---\nhook_rule: "+canon.String(line)+"\n---")}}
		holds := func(literal string) bool { return strings.Contains(c.Input, literal) }
		want := !slices.ContainsFunc(lacks, holds) &&
			!slices.ContainsFunc(has, func(literal string) bool { return !holds(literal) })
		if got := fires(parse(t, snapshot.Compile(h, w).Encode(time.Now())), c); got != want {
			rt.Fatalf("fires on %s: %v", c.Input, got)
		}
	})
}

func TestTheRuleLinesOfIntutic3AreEnforced(t *testing.T) {
	c := call.New("Bash", canon.Object{}.With("command", "rm   -rf x").With("path", "/etc/hosts"), "")
	encode := func(pattern string) string { return base64.StdEncoding.EncodeToString([]byte(pattern)) }
	for _, l := range []struct {
		flags, subject, source, args string
		fires                        bool
	}{
		{"-", "tool", " (Bash|Write) ", "", true},
		{"-", "tool", " (bash) ", "", false},
		{"i", "tool", " (bash) ", "", true},
		{"-", "tool", " (Bas) ", "", false},
		{"-", "tool", " B.* ", "", true},
		{"-", "tool", " ( ", "", false},
		{"-", "tool", " (Bash) ", encode(`rm +-rf`), true},
		{"-", "tool", " (Bash) ", encode(`mv`), false},
		{"-", "tool", " (Bash) ", encode(`(?<=x)y`), true},
		{"-", "command", " rm -rf ", "", true},
		{"-", "command", "/etc/", "", false},
		{"-", "target", "/etc/", "", true},
		{"-", "any", "/etc/", "", true},
		{"-", "content", `"path":`, "", true},
		{"-", "phrase", "a.b|rm -rf", "", true},
		{"-", "phrase", "r.", "", false},
	} {
		s := parse(t, sealed(strings.Join([]string{"id", "block", l.flags, l.subject, "why", l.source, l.args}, "\t")))
		if fires(s, c) != l.fires {
			t.Errorf("%+v does not hold", l)
		}
	}
}

func TestALineAboutCommandsReadsEveryShellTool(t *testing.T) {
	for _, subject := range []string{"command", "any", "phrase"} {
		s := parse(t, sealed("id\tblock\t-\t"+subject+"\twhy\trm -rf"))
		for _, tool := range call.ShellTools {
			c := call.New(tool.Name, nil, "")
			if !fires(s, c.WithShell("rm -rf x")) || fires(s, c.WithShell("ls")) {
				t.Errorf("a line about %s misreads %s", subject, tool.Name)
			}
		}
	}
}
