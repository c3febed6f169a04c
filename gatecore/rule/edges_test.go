package rule_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/rule"
)

func TestABandIncludesYesAtAndExcludesNoBelow(t *testing.T) {
	band := rule.Band{YesAt: 0.75, NoBelow: 0.25}
	for p, want := range map[float64]rule.Truth{
		math.Nextafter(0.25, 0): rule.F,
		0.25:                    rule.U,
		math.Nextafter(0.75, 0): rule.U,
		0.75:                    rule.T,
	} {
		if got := band.Value(p); got != want {
			t.Errorf("%v is %s, want %s", p, got, want)
		}
	}
}

func TestOrdersDisagreeOnlyPastTheBandsWidth(t *testing.T) {
	reading := rule.Read(
		engines.Question{Options: []string{"a", "b"}},
		engines.Answer{PerOrder: []map[string]float64{{"a": 1}, {"a": 0.625, "b": 0.375}}},
	)
	mean, spread := []float64{0.8125, 0.1875}, []float64{0.375, 0.375}
	if !slices.Equal(reading.Mean, mean) || !slices.Equal(reading.Spread, spread) {
		t.Errorf("got %+v", reading)
	}
	for noBelow, want := range map[float64]rule.Truth{0.375: rule.T, 0.376: rule.U} {
		if got := reading.Option(0, rule.Band{YesAt: 0.75, NoBelow: noBelow}); got != want {
			t.Errorf("with no_below %v: %s, want %s", noBelow, got, want)
		}
	}
}

func TestACombinerWeighsLogOddsAndReadsAChoiceByItsTopOption(t *testing.T) {
	r := mustParse(t, with(t, `{"when":"pushes AND to == a","questions":{`+pushes+
		`,"to":{"type":"choice","ask":"Where to, then?","options":["a","b"]}}}`))
	readings := r.Read(map[string]engines.Answer{
		"pushes": {P: 0.75},
		"to":     {PerOrder: []map[string]float64{{"a": 0.2, "b": 0.8}}},
	})
	combiner := rule.Combiner{Bias: math.Log(2), Weights: map[string]float64{"pushes": 2, "to": -0.5}}
	// The odds are 2 × 3² / √4, which is 9 to 1.
	if score, ok := combiner.Score(r, readings); !ok || math.Abs(score-0.9) > 1e-12 {
		t.Errorf("got %v, %v", score, ok)
	}
}

func TestOfSeveralFaultsTheFormatsFirstIsNamed(t *testing.T) {
	for _, c := range [][2]string{
		{" ", "the line is empty"},
		{`{"id":`, "JSON"},
		{with(t, `{"band":{"yes_at":0.6,"no_below":0.7},"when":"AND"}`), "band: no_below must be below yes_at"},
		{with(t, choice(`["a","b"]`, "gone IN (a b)")), "expected , or ) at column 12"},
		{with(t, `{"zone":1,"area":1}`), "unknown field area"},
		{with(t, `{"id":true,"on":"never"}`), "id must be"},
		{with(t, `{"band":{"yes_at":0.5,"no_below":0.2},"when":"AND"}`), "band.yes_at must be above 0.5"},
		{with(t, `{"tools":"-","when":"AND"}`), "tools is required"},
		{with(t, choice(`["a","b","a"]`, "to")), "questions.to.options"},
		{with(t, choice(`["a","b"]`, "to")), "when: to is not a yes_no question"},
	} {
		if _, err := rule.Parse(c[0], rule.Origin{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}
