package evalrun_test

import (
	"os"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

func TestEveryDoubtAboutAPinIsFlagged(t *testing.T) {
	rewrite := func(t *testing.T, l *testbench.Lab, res *trial.Result, text string) {
		succeeds(t, os.RemoveAll(l.Project.Home.Shared(res.RuleHash))) // the workspace's copy would come first
		succeeds(t, os.WriteFile(res.Pin, []byte(`{"modelDigest":"id:fake","source":"local",`+text+`}`), 0o600))
	}
	for _, c := range []struct {
		name, flags string
		current     bool
		change      func(*testing.T, *testbench.Lab, *trial.Result)
	}{
		{"untouched", "", true, func(*testing.T, *testbench.Lab, *trial.Result) {}},
		{"new SOP text", "stale", true, func(_ *testing.T, l *testbench.Lab, _ *trial.Result) {
			l.Edit("stays where", "goes where")
		}},
		{"new adapter", "stale", true, func(_ *testing.T, l *testbench.Lab, _ *trial.Result) {
			l.Configure(engines.Settings{Structured: true})
		}},
		{"new wording", "other-version", false,
			func(_ *testing.T, l *testbench.Lab, _ *trial.Result) { l.Edit("copy", "send") }},
		{"new model", "other-model", false, func(_ *testing.T, l *testbench.Lab, _ *trial.Result) {
			l.Configure(engines.Settings{Model: "newer"})
		}},
		{"written by hand", "no-report", true, func(t *testing.T, l *testbench.Lab, res *trial.Result) {
			rewrite(t, l, res, `"evalRunId":"mine"`)
		}},
		{"resting on a check", "no-report", true, func(t *testing.T, l *testbench.Lab, res *trial.Result) {
			rewrite(t, l, res, `"evalRunId":"`+l.Checked(l.File(easy("a", 5, 15))).EvalRunID+`"`)
		}},
		{"given a combiner", "edited", true, func(t *testing.T, l *testbench.Lab, res *trial.Result) {
			rewrite(t, l, res, `"evalRunId":"`+res.EvalRunID+`","combiner":{"bias":-9,"weights":{"exports":1}}`)
		}},
		{"with an unknown key", "void", false, func(t *testing.T, l *testbench.Lab, res *trial.Result) {
			rewrite(t, l, res, `"evalRunId":"x","note":1`)
		}},
		{"relabelled", "labels-changed", true, func(_ *testing.T, l *testbench.Lab, _ *trial.Result) {
			l.Import(l.File(cases(1, "refuse", "a")))
		}},
		{"failed since", "later-failure", true, func(t *testing.T, l *testbench.Lab, _ *trial.Result) {
			warns(t, l.Ran(lenient, l.File(cases(5, "refuse", "sly"), easy("b", 0, 15))).Warnings,
				"decide unpin export")
		}},
		{"of a deleted rule", "no-rule", false, func(t *testing.T, l *testbench.Lab, _ *trial.Result) {
			path, _, _ := l.Source.File()
			succeeds(t, os.Remove(path))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t)
			c.change(t, l, l.Ran(lenient, l.File(easy("a", 5, 15))))
			pins, err := l.Project.Pins(t.Context())
			succeeds(t, err)
			if len(pins) != 1 {
				t.Fatalf("got the pins %+v", pins)
			}
			var codes []string
			for _, flag := range pins[0].Flags {
				codes = append(codes, flag.Code)
			}
			equal(t, "flags", strings.Join(codes, ","), c.flags)
			equal(t, "current", pins[0].Current, c.current)
		})
	}
}

func TestUnpinningKeepsTheReportAndOtherModelsPins(t *testing.T) {
	l := newLab(t)
	res := l.Ran(lenient, l.File(easy("a", 5, 15)))
	_, err := pin.Write(l.Project.Home, l.Rule.Hash, pin.Pin{ModelDigest: "id:other", EvalRunID: "x", Source: "local"})
	succeeds(t, err)
	_, _, err = trial.Unpin(l.Scorer, "id:fake")
	succeeds(t, err)
	equal(t, "left", pin.List(l.Project.Home, l.Rule.Hash)[0].ModelDigest, "id:other")
	_, err = trial.Recall(l.Scorer, res.EvalRunID)
	succeeds(t, err)
	_, _, err = trial.Unpin(l.Scorer, "id:fake")
	fails(t, err, "no such pin")

	// The gate may still be running the version that was pinned.
	l.Edit("copy", "send")
	removed, _, err := trial.Unpin(l.Scorer, "")
	succeeds(t, err)
	equal(t, "removed from an earlier version", removed, 1)
}

func TestACombinerReplacesWhenOnlyThroughARegistrationThatShowsIt(t *testing.T) {
	l := newLab(t)
	// The labels are the opposite of the answers, which a combiner can learn and `when` cannot.
	opposite := func(name string) string { return l.File(cases(20, "refuse", name), cases(20, "allow", "prod-"+name)) }
	fitted, err := evalrun.Calibrate(t.Context(), l.Scorer, l.Offered(opposite("a")), nil)
	succeeds(t, err)
	one := call.New("Bash", "prod", "/")
	tried, err := evalrun.Try(t.Context(), l.Scorer, one, false)
	succeeds(t, err)
	equal(t, "outcome with a mere candidate", tried.Gate.Outcome, rule.Refuse)

	equal(t, "passed without it", l.Ran(trial.Terms{NoCombiner: true}, opposite("b")).Passed, false)
	res := l.Ran(lenient, opposite("c"))
	equal(t, "registered weight", res.Registration.Combiner.Weights["exports"], fitted.Combiner.Weights["exports"])
	equal(t, "passed with it", res.Passed, true)
	tried, err = evalrun.Try(t.Context(), l.Scorer, one, false)
	succeeds(t, err)
	equal(t, "outcome by when", tried.Outcome, rule.Refuse)
	equal(t, "outcome at the gate", tried.Gate.Outcome, rule.Allow)
	equal(t, "band", tried.Combiner.Band, fitted.Band)
	pins, err := trial.Pins(l.Scorer, "id:fake")
	succeeds(t, err)
	equal(t, "flags", len(pins[0].Flags), 0)
}
