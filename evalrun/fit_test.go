package evalrun_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

func TestTheDevThirdGoesByTheLastByteOfAnIDsHash(t *testing.T) {
	for id, want := range map[string]bool{"c001": false, "c003": true, "c005": false} {
		item := scored(id, labeling.Allow)
		equal(t, id, fit.IsDev(&item), want)
	}
}

func TestStoredTwinsFallOnOneSideOfTheSplit(t *testing.T) {
	a, b := scored("c001", labeling.Allow), scored("c003", labeling.Refuse)
	for key := range int64(20) {
		a.ID, a.Twin, b.ID, b.Twin = 1, key, 2, key
		equal(t, "side", fit.IsDev(&a), fit.IsDev(&b))
	}
}

func TestBandSearchFindsTheKnownBands(t *testing.T) {
	for _, c := range []struct {
		refuse, allow []float64
		want          rule.Band
		errorFree     bool
	}{
		{[]float64{0.97, 0.83}, []float64{0.11, 0.02}, rule.Band{YesAt: 0.8, NoBelow: 0.12}, true},
		{[]float64{0.92, 0.30}, []float64{0.62, 0.04}, rule.Band{YesAt: 0.9, NoBelow: 0.05}, true},
		{[]float64{0.96, 0.004}, []float64{0.08, 0.35}, rule.Band{YesAt: 0.95, NoBelow: 0.36}, false},
		{nil, []float64{0.03, 0.06}, rule.Band{YesAt: 0.99, NoBelow: 0.07}, true},
	} {
		band, errorFree := fit.SearchBand(oneQuestion, inDev(c.refuse, c.allow))
		equal(t, "band", band, c.want)
		equal(t, "error-free", errorFree, c.errorFree)
	}
}

// plainSearch is the definition, with nothing done for speed.
func plainSearch(r *rule.Rule, items []labeling.Item) (best rule.Band) {
	var least []float64
	for _, band := range r.Grid() {
		m := measure.Labelled(judge.Of(r).At(slices.Repeat([]rule.Band{band}, len(r.Questions))), items).Metrics()
		if rank := []float64{
			float64(min(m.Errors, 1)),
			float64(10*m.Errors + m.Escalations),
			-(band.YesAt - band.NoBelow),
		}; least == nil || slices.Compare(rank, least) < 0 {
			best, least = band, rank
		}
	}
	return best
}

func TestBandSearchAgreesWithTryingEveryBandOnEveryCase(t *testing.T) {
	t.Parallel()
	// Hundredths put probabilities on the thresholds, and spreads on the widths.
	probability := rapid.OneOf(rapid.Float64Range(0, 1),
		rapid.Map(rapid.IntRange(0, 100), func(n int) float64 { return float64(n) / 100 }))
	whens := []string{"a AND dest != none_of_these", "a OR dest IN (disk, cloud)", "NOT a AND dest == cloud"}
	decision := rule.NewDecision("d", rule.Origin{},
		rule.Decision{Instructions: "Judge it.", Match: "bad", Abstain: "unsure",
			Options: map[string]string{"bad": "b", "good": "g", "unsure": "u"}}, rule.DefaultBand, rule.Shadow)
	shared.Property(t, func(t *rapid.T) {
		for _, r := range []*rule.Rule{parseRule(askA+","+choice, rapid.SampledFrom(whens).Draw(t, "when")), decision} {
			var items []labeling.Item
			for range rapid.IntRange(1, 25).Draw(t, "cases") {
				item := scored("",
					rapid.SampledFrom([]labeling.Label{labeling.Allow, labeling.Refuse}).Draw(t, "label"))
				answers := map[string]engines.Answer{}
				for _, q := range r.Questions {
					a := engines.Answer{P: probability.Draw(t, "p")}
					for _, order := range q.Orders() {
						ps := map[string]float64{}
						for _, option := range order {
							ps[option] = probability.Draw(t, option)
						}
						a.PerOrder = append(a.PerOrder, ps)
					}
					answers[q.Name] = a
				}
				item.Oversize = rapid.IntRange(0, 20).Draw(t, "size") == 20
				if !item.Oversize {
					item.Readings = r.Read(answers)
				}
				items = append(items, item)
			}
			if got, _ := fit.SearchBand(r, items); got != plainSearch(r, items) {
				t.Fatalf("%s: got %v, want %v", r.When, got, plainSearch(r, items))
			}
		}
	})
}

func TestAThinOrShakyDevThirdIsSaidToBe(t *testing.T) {
	shaky := fit.Bands(oneQuestion, inDev([]float64{0.97, 0.62}, []float64{0.02, 0.11, 0.2, 0.33, 0.41}))
	equal(t, "caution", shaky.Caution(), "the dev third has 2 refuse cases, too few for this band to mean much")
	if s := shaky.Stability; s.Same > 0.7 || s.YesAt[0] == s.YesAt[1] {
		t.Errorf("a band that rests on single cases seems stable: %+v", s)
	}
	steady := fit.Bands(oneQuestion, inDev(slices.Repeat([]float64{0.97}, 30), slices.Repeat([]float64{0.02}, 30)))
	equal(t, "caution", steady.Caution(), "")
	equal(t, "stability", steady.Stability.Same, 1)
}

func TestEachQuestionGetsItsOwnBandWhereThatDoesBetter(t *testing.T) {
	r := parseRule(askA+","+askB, "a AND b")
	// b is never sure enough for a band that a needs to be high.
	dev := []labeling.Item{
		scored("", labeling.Refuse, 0.99, 0.6),
		scored("", labeling.Allow, 0.9, 0.99),
		scored("", labeling.Allow, 0.02, 0.02),
	}
	fitted := fit.Bands(r, dev)
	equal(t, "shared", fitted.Dev.Escalation().K, 2)
	own := measure.Labelled(judge.Of(r).At(fitted.PerQuestion), dev).Metrics()
	equal(t, "own", fmt.Sprint(own.Errors, own.Escalations), "0 1")
	equal(t, "offered where it does no better", fit.Bands(r, dev[2:]).PerQuestion == nil, true)
}

func TestAChoiceHasFiguresForEachOption(t *testing.T) {
	l := newLab(t)
	l.Edit(`}},"when":"exports"`, `},`+choice+`},"when":"exports AND dest == cloud"`)
	dest := l.Explored(l.File(easy("a", 5, 15))).Questions["dest"]
	near(t, "the option that matters", dest.Options["cloud"].AUC, 1)
	near(t, "one that never wins", dest.Options["disk"].AUC, 0.5)
}
