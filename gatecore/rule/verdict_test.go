package rule_test

import (
	"errors"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

func TestAnUnknownIsNeverAllowed(t *testing.T) {
	for escalate, want := range map[string]rule.Verdict{
		"ask":    {Value: rule.U, Outcome: rule.Escalate, Code: rule.CodeEscalated, Via: "ask"},
		"review": {Value: rule.U, Outcome: rule.Escalate, Code: rule.CodeEscalated, Via: "review"},
		"refuse": {Value: rule.U, Outcome: rule.Refuse, Code: rule.CodeEscalated},
	} {
		r := mustParse(t, with(t, `{"escalate":"`+escalate+`"}`))
		for _, readings := range []rule.Readings{
			nil,
			r.Read(nil),
			r.Read(map[string]engines.Answer{"pushes": {P: 0.15}}),
		} {
			if got := r.Verdict(r.Value(readings, r.Bands(), nil)); got != want {
				t.Errorf("%s on %v: %+v", escalate, readings, got)
			}
		}
	}
}

func TestAChoiceIsReadOptionByOption(t *testing.T) {
	type orders = []map[string]float64
	for _, c := range []struct {
		name, when, band string
		orders           orders
		want             rule.Truth
	}{
		{"IN never adds probabilities", "to IN (a, b)", `{"yes_at":0.85,"no_below":0.15}`, orders{{"a": 0.5, "b": 0.5}},
			rule.U},
		{"disagreement beats the mean", "to == a", `{"yes_at":0.6,"no_below":0.4}`, orders{{"a": 1}, {"a": 0.7}},
			rule.U},
		{"a mean has no epsilon", "to == a", `{"yes_at":0.95,"no_below":0.05}`,
			orders{{"a": 0.95}, {"a": 0.95}, {"a": 0.95}}, rule.U},
		{"an absent option is zero", "to != b", `{"yes_at":0.85,"no_below":0.15}`, orders{{"a": 1}}, rule.T},
		{"no order is no answer", "to == a", `{"yes_at":0.85,"no_below":0.15}`, nil, rule.U},
	} {
		r := mustParse(t, with(t, strings.TrimSuffix(choice(`["a","b"]`, c.when), "}")+`,"band":`+c.band+`}`))
		if got := r.Verdict(r.Value(r.Read(map[string]engines.Answer{"to": {PerOrder: c.orders}}), r.Bands(), nil)).
			Value; got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestACombinerReplacesWhen(t *testing.T) {
	r := mustParse(t, pushRule)
	for _, c := range []struct {
		name     string
		p        float64
		combiner rule.Combiner
		want     rule.Truth
	}{
		{"certainty stays finite", 1, rule.Combiner{Weights: map[string]float64{"pushes": -1}}, rule.F},
		{"a zero weight on certainty", 0, rule.Combiner{Bias: 5, Weights: map[string]float64{"pushes": 0}}, rule.T},
		{"the rule's band by default", 0.7, rule.Combiner{Weights: map[string]float64{"pushes": 1}}, rule.U},
		{"its own band", 0.7, rule.Combiner{
			Weights: map[string]float64{"pushes": 1},
			Band:    &rule.Band{YesAt: 0.6, NoBelow: 0.4},
		}, rule.T},
		{"a weight for no question", 0, rule.Combiner{Weights: map[string]float64{"pushes": 1, "gone": 1}}, rule.U},
	} {
		if got := r.Verdict(r.Value(r.Read(map[string]engines.Answer{"pushes": {P: c.p}}), r.Bands(), &c.combiner)).
			Value; got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAStateIsSentWholeOrNotAtAll(t *testing.T) {
	r := mustParse(t, pushRule)
	one := call.New("Bash", nil, "")
	one.LastUserTurn = "the rule did not ask for this"
	state, _ := r.State(one)
	if want := "DECIDE RULE: push — Git\nRULE TEXT:\nNever push.\n\nPROPOSED ACTION (from the harness):\ntool: Bash\n" +
		"cwd: \narguments (JSON):\n{}"; state != want {
		t.Errorf("got %q", state)
	}
	asked := errors.New("the engine was asked")
	engine := engines.Broken(engines.Config{}, asked)
	one.Cwd = strings.Repeat("x", rule.MaxStateBytes-len(state))
	if _, err := (judge.Judge{Rule: r, Engine: engine}).Ask(t.Context(), one); err != asked {
		t.Errorf("at the limit: %v", err)
	}
	one.Cwd += "x"
	if j, err := (judge.Judge{Rule: r, Engine: engine}).Ask(t.Context(),
		one); engines.CodeOf(err) != engines.TooLarge ||
		r.Verdict(r.Value(j.Readings, r.Bands(), nil)).Outcome != rule.Escalate {
		t.Errorf("past the limit: %v", err)
	}
}
