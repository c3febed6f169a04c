package evalrun_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

var (
	easy, cases = testbench.Easy, testbench.Cases

	lenient = trial.Terms{}
	strict  = trial.Terms{Standard: measure.Strict, RandomSample: true}
)

func newLab(t *testing.T) *testbench.Lab {
	t.Parallel()
	return testbench.New(t)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s: got nil, want %v", what, want)
	} else if math.Abs(*got-want) > 5e-4 {
		t.Errorf("%s: got %v, want %v", what, *got, want)
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails wants an error with this text and a next step.
func fails(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(advice.Of(err).String(), text) || advice.Of(err).Next() == "" {
		t.Fatalf("got the error %q, want one with %q and a next step", err, text)
	}
}

func warns(t *testing.T, warnings []string, text string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, text) }) {
		t.Errorf("no warning has %q: %q", text, warnings)
	}
}

// refusesToRun wants a registered run to stop before it asks or records anything.
func refusesToRun(t *testing.T, l *testbench.Lab, req trial.Request, text string) {
	t.Helper()
	before, asked := len(attempts(t, l)), l.Server.Asked.Load()
	_, err := trial.Run(t.Context(), l.Scorer, req)
	fails(t, err, text)
	equal(t, "questions asked", l.Server.Asked.Load(), asked)
	equal(t, "attempts", len(attempts(t, l)), before)
}

func attempts(t *testing.T, l *testbench.Lab) []trial.Attempt {
	all, err := trial.Attempts(l.Book)
	succeeds(t, err)
	return all
}

func pinCount(l *testbench.Lab) int { return len(pin.List(l.Project.Home, l.Rule.Hash)) }

// except answers p about arguments that hold the text, and otherwise by keywords.
func except(text string, p float64) fakeengine.Script {
	return func(prompt fakeengine.Prompt) float64 {
		if strings.Contains(prompt.Arguments, text) {
			return p
		}
		return fakeengine.Keywords(prompt)
	}
}

func with(rows []testbench.Row, key string, value any) []testbench.Row {
	for _, row := range rows {
		row[key] = value
	}
	return rows
}

func parseRule(questions, when string) *rule.Rule {
	r, err := rule.Parse(`{"id":"r","on":"tool_call","tools":["Bash"],"questions":{`+questions+`},"when":"`+when+`"}`,
		rule.Origin{SOP: "local:a.md"})
	if err != nil {
		panic(err)
	}
	return r
}

const (
	askA   = `"a":{"type":"yes_no","ask":"Is it the first thing?"}`
	askB   = `"b":{"type":"yes_no","ask":"Is it the second thing?"}`
	choice = `"dest":{"type":"choice","ask":"Where does it go?","options":["disk","cloud"]}`
)

var oneQuestion = parseRule(askA, "a")

// scored is a case of a file, with a probability of yes for each question.
func scored(name string, label labeling.Label, ps ...float64) (item labeling.Item) {
	item.Name, item.Hash, item.Label = name, make([]byte, 32), label
	for _, p := range ps {
		item.Readings = append(item.Readings, rule.Reading{Known: true, P: p})
	}
	return item
}

// inDev makes cases of one question, all with an id that falls in the dev third.
func inDev(refuse, allow []float64) (items []labeling.Item) {
	for _, p := range refuse {
		items = append(items, scored("c003", labeling.Refuse, p))
	}
	for _, p := range allow {
		items = append(items, scored("c003", labeling.Allow, p))
	}
	return items
}
