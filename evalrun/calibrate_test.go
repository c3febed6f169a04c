package evalrun_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

func TestTheCombinerMatchesTheKnownFit(t *testing.T) {
	c, err := fit.Combiner(oneQuestion, inDev([]float64{0.92, 0.3}, []float64{0.62, 0.04}))
	succeeds(t, err)
	equal(t, "bias", c.Combiner.Bias, 0.116553)
	equal(t, "weight", c.Combiner.Weights["a"], 0.454282)
	equal(t, "band", c.Band, rule.Band{YesAt: 0.75, NoBelow: 0.21})
	equal(t, "method", c.HeldOut.Method, "leave-one-out")
	warns(t, c.Warnings, "too few")
	if c.HeldOut.Brier <= c.HeldOut.BrierBase {
		t.Errorf("left out, four muddled cases score %v, which is better than knowing nothing", c.HeldOut.Brier)
	}
}

func TestHeldOutCasesHaveNoPartInTheFit(t *testing.T) {
	// The dev third follows the answers, and the rest goes against them.
	var items []labeling.Item
	for i := range 90 {
		item := scored(fmt.Sprint("c", i), []labeling.Label{labeling.Allow, labeling.Refuse}[i%2], 0.02)
		if (item.Label == labeling.Refuse) == fit.IsDev(&item) {
			item.Readings[0].P = 0.98
		}
		items = append(items, item)
	}
	c, err := fit.Combiner(oneQuestion, items)
	succeeds(t, err)
	equal(t, "method", c.HeldOut.Method, "test split")
	equal(t, "cases", c.FittedOn.Cases+c.HeldOut.Results.N, 90)
	equal(t, "errors", c.HeldOut.Results.Errors, c.HeldOut.Results.N)
	equal(t, "share refused in the lowest bin", c.HeldOut.Reliability[0].Rate, 1)
	warns(t, c.Warnings, "no better than when")
}

func TestCalibrationRefusesOneLabelOrNoAnswers(t *testing.T) {
	for _, items := range [][]labeling.Item{
		inDev(nil, []float64{0.1, 0.2}),
		{scored("a", labeling.Allow), scored("b", labeling.Refuse)},
		nil,
	} {
		_, err := fit.Combiner(oneQuestion, items)
		fails(t, err, "needs both labels")
	}
}

func TestTheDisagreeQueueGoesByThePinnedCombiner(t *testing.T) {
	l := newLab(t)
	// The model tells the cases apart, but gives all of them a no at the rule's own band.
	l.Server.SetScript(func(prompt fakeengine.Prompt) float64 {
		switch {
		case strings.Contains(prompt.Arguments, "prod-"):
			return 0.09
		case strings.Contains(prompt.Arguments, "dev") || strings.Contains(prompt.Arguments, "held"):
			return 0.0001
		}
		return fakeengine.Keywords(prompt)
	})
	labels := l.File(easy("dev", 30, 30))
	_, err := evalrun.Calibrate(t.Context(), l.Scorer, l.Offered(labels), nil)
	succeeds(t, err)
	l.Import(labels)
	disagreeing := func() int {
		listing, err := evalrun.List(t.Context(), l.Scorer, evalrun.ListQuery{Queue: "disagree"})
		succeeds(t, err)
		return listing.Matches
	}
	equal(t, "calls that disagree before the pin", disagreeing(), 30)
	equal(t, "verdict", l.Ran(lenient, l.File(easy("held", 5, 15))).Verdict(), "passed")
	equal(t, "calls that disagree under the pin", disagreeing(), 0)
}
