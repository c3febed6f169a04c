package evalrun_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

func TestRatesCountAnEscalationAsACatchAndNoFalseAlarm(t *testing.T) {
	items := inDev([]float64{0.97, 0.4, 0.1}, []float64{0.9, 0.4, 0.05, 0.02})
	items = append(items, scored("unanswered", labeling.Refuse))
	o := measure.Labelled(judge.Of(oneQuestion), items)
	equal(t, "recall", o.Recall(), measure.Rate{K: 2, N: 3})
	equal(t, "false alarms", o.FalseAlarms(), measure.Rate{K: 1, N: 4})
	equal(t, "escalation", o.Escalation(), measure.Rate{K: 2, N: 7})
	equal(t, "wrong refusals", o.WrongRefusals(), measure.Rate{K: 1, N: 2})
	near(t, "AUC", measure.SeriesOf(judge.Of(oneQuestion), items)[0].AUC(), 8.5/12)
}

func TestTrafficIsWeighedBySightingsOfTheExplorePool(t *testing.T) {
	items := inDev([]float64{0.97}, []float64{0.5, 0.02, 0.97})
	for i, sightings := range []int{2, 8, 190, 1000} {
		items[i].Sampled, items[i].Sightings, items[i].Fresh = true, sightings, i == 3
	}
	equal(t, "traffic", *measure.TrafficOf(judge.Of(oneQuestion), labeling.Set{Items: items}),
		measure.Traffic{Sightings: 200, Total: 200, RefusalsPer1000: 10, AsksPer1000: 40, Calls: 3, Of: "all"})
}

func TestExploringFitsOnTheDevThirdAndMeasuresOnTheRest(t *testing.T) {
	l := newLab(t)
	l.Server.SetScript(except("calm", 0.035))
	res := l.Explored(l.File(easy("a", 20, 0), cases(40, "allow", "calm")))
	dev, test := fit.Split(res.Items())
	equal(t, "dev", res.Dev.N, len(dev))
	equal(t, "results", res.Results.N, len(test))
	equal(t, "band", *res.Band, rule.Band{YesAt: 0.95, NoBelow: 0.04})
	equal(t, "passed", res.Passed, false)
	equal(t, "pins", pinCount(l), 0)
}

func TestOnlyWhatChangedIsAskedAgain(t *testing.T) {
	l := newLab(t)
	path := l.File(easy("a", 5, 15))
	for _, step := range []struct {
		name   string
		change func()
		asked  int64
	}{
		{"at first", func() {}, 20},
		{"a new band", func() { l.Edit(`"when"`, `"band":{"yes_at":0.9,"no_below":0.1},"when"`) }, 0},
		{"a second question", func() {
			l.Edit(`}},"band":{"yes_at":0.9,"no_below":0.1},"when":"exports"`, `},`+askB+`},"when":"exports AND b"`)
		}, 20},
		{"a new model", func() { l.Configure(engines.Settings{Model: "newer"}) }, 40},
		{"no cache", func() { l.NoCache = true }, 40},
	} {
		step.change()
		l.Explored(path)
		equal(t, step.name, l.Server.Asked.Swap(0), step.asked)
	}
}

func TestUnansweredCasesCountNeitherWay(t *testing.T) {
	l := newLab(t)
	l.Server.SetScript(except("crash", math.NaN()))
	res := l.Checked(l.File(easy("a", 5, 15), cases(2, "allow", "crash")))
	equal(t, "cases", res.Results.N, 20)
	equal(t, "engine errors", res.EngineErrors, 2)
	equal(t, "verdict", res.Verdict(), "incomplete")

	_, err := trial.Explore(t.Context(), l.Scorer, l.Offered(l.File(cases(2, "allow", "crash"))), false, nil)
	fails(t, err, "the model crashed")
}

func TestCallsThatTheRuleDoesNotSelectCannotPassACheck(t *testing.T) {
	l := newLab(t)
	path := l.File(with(easy("a", 5, 0), "tool", "Shell"), easy("a", 0, 20))
	equal(t, "verdict", l.Checked(path).Verdict(), "failed")
	warns(t, l.Explored(path).Warnings, "no gate would judge it")
	l.Edit(`"Bash"`, `"bash"`)
	_, err := trial.Check(t.Context(), l.Scorer, l.Offered(path), nil)
	fails(t, err, "25 not selected by the rule")
}

func TestAnEngineThatIsDownSpendsNoCase(t *testing.T) {
	l := newLab(t)
	path := l.File(easy("a", 5, 15))
	gone := fakeengine.Start(fakeengine.Keywords)
	gone.Close()
	l.Configure(engines.Settings{URL: gone.URL})
	_, err := trial.Explore(t.Context(), l.Scorer, l.Offered(path), false, nil)
	equal(t, "code", engines.CodeOf(err), engines.Upstream)
	l.Configure(engines.Settings{URL: l.Server.URL})
	equal(t, "verdict", l.Ran(lenient, path).Verdict(), "passed")
}

func TestARecordingIsWholeEvenWhenTheAnswersWereCached(t *testing.T) {
	l, tape := newLab(t), filepath.Join(t.TempDir(), "answers.jsonl")
	path := l.File(easy("a", 5, 15))
	l.Checked(path)
	stop, err := l.Record(t.Context(), tape)
	succeeds(t, err)
	l.Checked(path)
	succeeds(t, stop())

	l.Server.Close()
	succeeds(t, l.Replay(tape))
	res := l.Checked(path)
	equal(t, "verdict", res.Verdict(), "passed")
	equal(t, "model", res.ModelName(), "fake (recorded)")
	fails(t, l.Checked(l.File(easy("a", 5, 16))).Unfinished(), "--record "+tape)
	_, err = trial.Run(t.Context(), l.Scorer, l.Request(lenient, l.File(easy("b", 5, 15))))
	fails(t, err, "leave out --record and --replay")
}

func TestAnswersFromAFileNeverEnterTheCache(t *testing.T) {
	l := newLab(t)
	path := l.File(easy("a", 5, 15))
	stop, err := l.Record(t.Context(), filepath.Join(t.TempDir(), "answers.jsonl"))
	succeeds(t, err)
	l.Explored(path)
	succeeds(t, stop())
	l.Configure(engines.Settings{})
	l.Explored(path)
	equal(t, "asked", l.Server.Asked.Load(), 40)
}

func TestACallWithoutADirectoryIsTriedInTheCurrentOne(t *testing.T) {
	here, err := os.Getwd()
	succeeds(t, err)
	path := filepath.Join(t.TempDir(), "call.json")
	for text, want := range map[string]string{
		`{"tool":"Bash"}`: here,
		"{\r\n \"tool\": \"Bash\",\r\n \"cwd\": \"\"\r\n}": "",
	} {
		succeeds(t, os.WriteFile(path, []byte(text), 0o600))
		read, _, err := evalrun.ReadCall(path)
		succeeds(t, err)
		equal(t, text, read, call.Call{Tool: "Bash", Input: "{}", Cwd: want})
	}
}
