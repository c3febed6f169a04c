package callview_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"example.com/intutic/evalrun/report/term/callview"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

func text(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	return strings.Join(lines, "\n")
}

func TestEachKindOfCallReadsAsWhatItIs(t *testing.T) {
	for _, c := range []struct {
		tool, input string
		want        []string
	}{
		{"Bash", `{"command":"ls -la | wc","description":"count"}`, []string{"$ ls -la | wc", "description: count"}},
		{"Bash", `{"command":"echo 'unclosed"}`, []string{"$ echo 'unclosed"}},
		{"Edit", `{"file_path":"a.go","old_string":"x := 1","new_string":"x := 2","replace_all":true}`,
			[]string{"a.go", "- x := 1", "+ x := 2", "replace_all"}},
		{"Write", `{"file_path":"a.txt","content":"one\ntwo"}`, []string{"a.txt", "+ one", "+ two"}},
		{"apply_patch", `{"input":"*** Begin Patch\n*** Update File: b.go\n-old\n+new\n*** End Patch"}`,
			[]string{"b.go", "- old", "+ new"}},
		{"mcp__db__query", `{"sql":"select 1","options":{"rows":[1,2]}}`, []string{"sql", "select 1", "rows"}},
		{"Bash", `{"command":"cut sho`, []string{"cut sho"}},
	} {
		got := text(callview.Lines(call.Call{Tool: c.tool, Input: c.input}, 60))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", c.input, want, got)
			}
		}
	}
}

func TestFoldingHidesOnlyWhatTheWholeViewShows(t *testing.T) {
	c := call.New("Fetch", canon.Object{}.With("body", strings.Repeat("filler ", 500)+"the-end"), "")
	if folded, whole := text(callview.Folded(c, 80)), text(callview.Lines(c, 8000)); len(folded) > 1000 ||
		!strings.Contains(whole, "the-end") {
		t.Errorf("folded:\n%s\nwhole:\n%s", folded, whole)
	}
}

func TestRunsOfSpacesCannotPushACommandOutOfItsRow(t *testing.T) {
	c := call.New("Bash", canon.Object{}.With("command", "ls"+strings.Repeat(" ", 400)+"; rm x"), "")
	if got := callview.Summary(c); got != "ls ; rm x" {
		t.Error(got)
	}
}

func TestAnyTextFitsItsWidthAndDrivesNoTerminal(t *testing.T) {
	hostile := rapid.StringOf(rapid.RuneFrom([]rune("ab $(){}'\"|\\\n\r\t\x1b\x07\u009b\u202e\u200b\u200d\u0301漢👩")))
	rapid.Check(t, func(t *rapid.T) {
		args := canon.Object{}
		for _, key := range rapid.SliceOfN(
			rapid.OneOf(rapid.SampledFrom([]string{"command", "file_path", "old_string", "new_string", "content"}),
				hostile), 1, 4).Draw(t, "keys") {
			args = args.With(key, hostile.Draw(t, "value"))
		}
		c := call.New(rapid.SampledFrom([]string{"Bash", "apply_patch"}).Draw(t, "tool"), args, "")
		width := rapid.IntRange(20, 90).Draw(t, "width")
		drives := func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' || r == '\u200b' }
		for _, line := range append(callview.Lines(c, width), callview.Folded(c, width)...) {
			if ansi.StringWidth(line) != width || strings.ContainsFunc(line, drives) {
				t.Fatalf("%q is not %d safe cells", line, width)
			}
		}
		if strings.ContainsFunc(callview.Summary(c), drives) {
			t.Fatalf("%q", callview.Summary(c))
		}
	})
}
