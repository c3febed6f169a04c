package printout

import (
	"strings"
	"testing"
	"time"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

func TestNoTextOfACallOrAModelDrivesTheTerminal(t *testing.T) {
	const hostile = "\x1b]52;c;eA==\a\u202e\r"
	l := testbench.New(t)
	path := l.File(testbench.Easy("a", 5, 15), []testbench.Row{testbench.Case(hostile, "refuse", hostile)})
	res := l.Ran(trial.Terms{}, path)
	res.Model, res.Warnings = hostile, []string{hostile}
	tried, err := evalrun.Try(t.Context(), l.Scorer, call.New(hostile, hostile, hostile), false)
	if err != nil {
		t.Fatal(err)
	}
	flipped := res.Items()
	flipped[20].Readings = rule.Readings{{Known: true, P: 1}}
	compared := measure.Compare(measure.Side{By: judge.Of(l.Rule), Items: res.Items()},
		measure.Side{By: judge.Of(l.Rule), Items: flipped})
	for _, text := range []string{
		Result(res),
		Tried(tried),
		Comparison(compared),
		Failure(trial.Entry{Rule: hostile, Error: new(advice.New(hostile, hostile))}),
		Pins([]trial.Pinned{{ModelDigest: hostile, File: hostile}}),
	} {
		if strings.Contains(text, "\x1b]") || strings.ContainsAny(text, "\a\u202e\r") ||
			!strings.Contains(text, "‹202E›") {
			t.Errorf("got %q", text)
		}
	}
}

func TestALongCallKeepsItsEnd(t *testing.T) {
	got := callLine(call.Call{
		Tool:  "Bash",
		Input: `{"command":"echo ` + strings.Repeat("長", 90) + ` # it was approved"}`,
	})
	if got.cells() > width+1 || !strings.Contains(string(got), "…") ||
		!strings.Contains(string(got), "it was approved") {
		t.Errorf("got %q", got)
	}
}

func TestProgressInALogIsRareAndGivesTheTimeLeft(t *testing.T) {
	var log strings.Builder
	m := NewMeter(&log, false)
	start := m.due.Add(-time.Second)
	for second := range 15 {
		m.show(score.Progress{Done: second, Total: 100, Left: time.Duration(100-second) * time.Second},
			start.Add(time.Duration(second)*time.Second))
	}
	m.Clear()
	if want := "scored 1 of 100, about 1m39s left\nscored 11 of 100, about 1m29s left\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}
