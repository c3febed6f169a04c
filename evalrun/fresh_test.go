package evalrun_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/labeling"
)

func TestResavingReorderingOrRenamingMakesNothingFresh(t *testing.T) {
	l, rows := newLab(t), easy("a", 5, 15)
	l.Ran(lenient, l.File(rows))
	slices.Reverse(rows)
	for i, row := range rows {
		row["id"], row["cwd"] = fmt.Sprint("new", i), "/elsewhere"
		row["toolInput"] = map[string]string{
			"command":     row["toolInput"].(map[string]string)["command"] + "  2>&1",
			"description": "again",
		}
	}
	refusesToRun(t, l, l.Request(lenient, l.File(rows)), "20 already seen")
}

func TestWhateverScoredACallHasSpentIt(t *testing.T) {
	for name, score := range map[string]func(*testing.T, *testbench.Lab, string){
		"explore": func(_ *testing.T, l *testbench.Lab, path string) { l.Explored(path) },
		"check":   func(_ *testing.T, l *testbench.Lab, path string) { l.Checked(path) },
		"calibrate": func(t *testing.T, l *testbench.Lab, path string) {
			_, err := evalrun.Calibrate(t.Context(), l.Scorer, l.Offered(path), nil)
			succeeds(t, err)
		},
		"compare": func(t *testing.T, l *testbench.Lab, path string) {
			_, err := evalrun.CompareWith(t.Context(), l.Scorer, l.Scorer, l.Offered(path), nil)
			succeeds(t, err)
		},
		"test": func(t *testing.T, l *testbench.Lab, path string) {
			for _, item := range l.Offered(path).Items {
				_, err := evalrun.Try(t.Context(), l.Scorer, item.Call.Call, false)
				succeeds(t, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			path := l.File(easy("a", 10, 10))
			score(t, l, path)
			refusesToRun(t, l, l.Request(lenient, path), "20 already seen")
		})
	}
}

func TestChangingTheBandWordingOrIDMakesNothingFresh(t *testing.T) {
	l := newLab(t)
	path := l.File(easy("a", 5, 15))
	l.Ran(lenient, path)
	for _, edit := range [][2]string{
		{`"when"`, `"band":{"yes_at":0.86,"no_below":0.15},"when"`},
		{"copy customer", "send customer"},
		{`"id":"export"`, `"id":"renamed"`},
	} {
		l.Edit(edit[0], edit[1])
		refusesToRun(t, l, l.Request(lenient, path), "20 already seen")
	}
}

func TestAFileThatAnotherImplementationUsedIsNotFresh(t *testing.T) {
	l := newLab(t)
	path := l.File(easy("a", 5, 15))
	text, err := os.ReadFile(path)
	succeeds(t, err)
	succeeds(t, home.WriteJSON(l.Project.Home.Evals(l.Rule.Hash, "runs", "eval_local_1.json"),
		map[string]any{"v": 1, "preregistered": true, "setHash": canon.SHA256(string(text))}))
	refusesToRun(t, l, l.Request(lenient, path), "20 already seen")
}

func TestDuplicatesAndTwinsCountOnce(t *testing.T) {
	l := newLab(t)
	var padding []testbench.Row
	for i, command := range []string{"prod-a 0", "prod-a  0", "prod-a 0 2>&1", " prod-a 0"} {
		padding = append(padding, testbench.Case(fmt.Sprint("copy", i), "refuse", command))
	}
	refusesToRun(t, l, l.Request(lenient, l.File(easy("a", 1, 19), padding)), "4 more refuse labels")
}

func TestARunNamesWhatItLeftOut(t *testing.T) {
	l := newLab(t)
	l.Explored(l.File(cases(2, "refuse", "prod-old")))
	res := l.Ran(lenient, l.File(easy("a", 5, 15), cases(2, "refuse", "prod-old"),
		with(cases(3, "allow", "long"), "inexact", []string{"cut"}), with(cases(1, "allow", "other"), "tool", "Read")))
	equal(t, "cases", res.Results.N, 20)
	equal(t, "left out", fmt.Sprint(map[string][]string(res.LeftOut)),
		"map[cut:[long-0 long-1 long-2] notSelected:[other-0] seen:[prod-old-0 prod-old-1]]")
	warns(t, res.Warnings, "13.0% of the cases were cut")
	equal(t, "passed", res.Passed, true)
}

func TestInexactCasesAreCounted(t *testing.T) {
	l := newLab(t)
	res := l.Ran(lenient, l.File(easy("a", 5, 13), with(cases(2, "allow", "secret"), "inexact", []string{"redacted"})))
	equal(t, "inexact", res.Inexact, 2)
	warns(t, res.Warnings, "2 cases had been redacted")
}

func TestTooFewCasesSpendNothing(t *testing.T) {
	l := newLab(t)
	refusesToRun(t, l, l.Request(lenient, l.File(easy("a", 4, 15))), "1 more refuse label")
	equal(t, "passed with one more", l.Ran(lenient, l.File(easy("a", 5, 15))).Passed, true)
}

func TestOnlyARegisteredRunScoresARowMarkedFresh(t *testing.T) {
	l := newLab(t)
	path := l.File(with(easy("held", 5, 15), "pool", "fresh"), with(easy("open", 6, 16), "pool", "explore"))
	equal(t, "checked", l.Checked(path).Results.N, 22)
	res := l.Ran(lenient, path)
	equal(t, "counted", res.Results.N, 20)
	equal(t, "left out as seen", len(res.LeftOut["seen"]), 22)
}

func TestStoredPoolsNeverMix(t *testing.T) {
	l := newLab(t)
	l.Import(l.File(easy("a", 30, 60)))
	explore, fresh := labeling.Count(l.Offered("").Items)
	equal(t, "explored", len(l.Explored("").Items()), explore.Calls)
	equal(t, "run", l.Ran(lenient, "").Results.N, fresh.Calls)
	equal(t, "both", explore.Calls+fresh.Calls, 90)
	refusesToRun(t, l, l.Request(lenient, ""), "the fresh pool has 0")
}

func TestStrictTakesOnlyARandomSample(t *testing.T) {
	l := newLab(t)
	refusesToRun(t, l, l.Request(trial.Terms{Standard: measure.Strict}, l.File(easy("a", 72, 36))), "--random-sample")

	// The word of a registration covers files, and not the calls that a reviewer picked.
	rows := with(easy("b", 72, 36), "pool", "fresh")
	for _, row := range rows {
		delete(row, "label")
	}
	l.Import(l.File(rows))
	set, err := l.Book.Load(labeling.All)
	succeeds(t, err)
	_, err = l.Book.Label(set.Items[1:], labeling.Refuse, labeling.Searched, "")
	succeeds(t, err)
	refusesToRun(t, l, l.Request(strict, ""), "107 not from a random sample")

	// With the last of them the pool is a census.
	_, err = l.Book.Label(set.Items[:1], labeling.Refuse, labeling.Searched, "")
	succeeds(t, err)
	refusesToRun(t, l, l.Request(strict, ""), "the fresh pool has 108")
}
