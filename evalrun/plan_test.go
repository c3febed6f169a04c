package evalrun_test

import (
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/labeling"
)

func TestAFirstStrictAttemptNeeds72Or110Or142RefuseCases(t *testing.T) {
	first := measure.Bar{Standard: measure.Strict, Attempt: 1}
	equal(t, "refuse cases", [3]int{first.RefuseCases(0), first.RefuseCases(1), first.RefuseCases(2)},
		[3]int{72, 110, 142})
	equal(t, "least", first.Least(), measure.Need{Refuse: 72, Allow: 36, Cases: 108})
	equal(t, "by default", measure.Bar{Standard: measure.Default}.Least(), measure.Need{Refuse: 5, Allow: 1, Cases: 20})
}

func TestAPlanCountsFreshCasesAndSpendsNone(t *testing.T) {
	l := newLab(t)
	forecast := func(terms trial.Terms, path string) *evalrun.Plan {
		p, err := evalrun.Forecast(t.Context(), l.Scorer, terms, path)
		succeeds(t, err)
		return p
	}
	fresh := l.File(easy("b", 5, 15), cases(3, "refuse", "prod-a"))
	equal(t, "a chance before exploring", forecast(lenient, fresh).Chance == nil, true)

	explored := l.Explored(l.File(easy("a", 30, 60)))
	l.Edit(`"when"`, `"band":{"yes_at":0.95,"no_below":0.04},"when"`)
	l.Server.Asked.Store(0)
	p := forecast(lenient, fresh)
	equal(t, "have", p.Have, measure.Need{Refuse: 5, Allow: 15, Cases: 20})
	equal(t, "basis", p.Basis, explored.EvalRunID)
	hard := forecast(strict, fresh)
	equal(t, "more under strict", hard.More.More(), "67 more refuse labels and 21 more allow labels")
	if *hard.Chance >= *p.Chance || *hard.Options[0].ToLabel < 88 ||
		*hard.Options[0].Traffic != 2**hard.Options[0].ToLabel {
		t.Errorf("strict has the chance %v against %v, and the option %+v", *hard.Chance, *p.Chance, hard.Options[0])
	}
	equal(t, "asked", l.Server.Asked.Load(), 0)
	equal(t, "verdict", l.Ran(lenient, fresh).Verdict(), "passed")

	l.Edit("copy customer", "send customer")
	equal(t, "a chance from another wording", forecast(lenient, "").Chance == nil, true)
}

func TestEachStepLeadsToTheNext(t *testing.T) {
	l := newLab(t)
	at := func(want evalrun.Step) {
		t.Helper()
		d, err := evalrun.OpenDesk(l.Scorer, l.Model(t.Context()), labeling.DeskSample)
		succeeds(t, err)
		step, text := d.Next()
		equal(t, text, step, want)
	}
	at(evalrun.StepLabel)
	l.Import(l.File(easy("a", 30, 60)))
	at(evalrun.StepBand)
	l.Edit(`"when"`, `"band":{"yes_at":0.95,"no_below":0.04},"when"`)
	at(evalrun.StepRegister)
	req := l.Request(lenient, "")
	at(evalrun.StepEval)
	_, err := trial.Run(t.Context(), l.Scorer, req)
	succeeds(t, err)
	at(evalrun.StepPin)
}
