package evalrun_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

func TestComparisonTestsOnlyTheCasesOnWhichTheSidesDiffer(t *testing.T) {
	a := inDev(slices.Repeat([]float64{0.02}, 10), []float64{0.02, 0.02, 0.02})
	b := inDev(append(slices.Repeat([]float64{0.97}, 9), 0.02), []float64{0.97, 0.5, 0.97})
	b[12].Readings = nil
	c := measure.Compare(measure.Side{By: judge.Of(oneQuestion), Items: a},
		measure.Side{By: judge.Of(oneQuestion), Items: b})
	equal(t, "cases that both answered", c.N, 12)
	equal(t, "A's cases", c.A.Results.N, 12)
	equal(t, "errors of A alone", c.Errors.OnlyA, 9)
	equal(t, "errors of B alone", c.Errors.OnlyB, 1)
	near(t, "p", &c.Errors.P, 22.0/1024)
	equal(t, "escalations of B alone", c.Escalations.OnlyB, 1)
	equal(t, "flipped", len(c.Flipped), 11)
	equal(t, "the first to be listed", c.Flipped[0].B, rule.Refuse)
	equal(t, "it is better", c.Flipped[0].Better, false)
	equal(t, "finding", strings.HasPrefix(c.Finding(), "B makes fewer errors"), true)
}

func TestARivalCanBeAWordingAnEarlierVersionOrAServer(t *testing.T) {
	l := newLab(t)
	l.Server.SetScript(func(p fakeengine.Prompt) float64 {
		if strings.Contains(p.Question, "vague") {
			return 0.01
		}
		return fakeengine.Keywords(p)
	})
	offer := l.Offered(l.File(easy("a", 6, 6)))
	misses := func(r evalrun.Rival) [2]int {
		first, second, err := l.Project.Rivals(l.Scorer, r)
		succeeds(t, err)
		c, err := evalrun.CompareWith(t.Context(), first, second, offer, nil)
		succeeds(t, err)
		return [2]int{c.Misses.OnlyA, c.Misses.OnlyB}
	}
	_, _, err := l.Project.Rivals(l.Scorer, evalrun.Rival{})
	fails(t, err, "nothing to compare with")
	_, _, err = l.Project.Rivals(l.Scorer, evalrun.Rival{Ask: map[string]string{"typo": "Is this vague?"}})
	fails(t, err, "no question typo")
	equal(t, "a wording", misses(evalrun.Rival{Ask: map[string]string{"exports": "Is this vague?"}}), [2]int{0, 6})

	// The other server gives its model the same name, and so the same weak digest.
	other := fakeengine.Start(except("prod-a 1", 0.01))
	defer other.Close()
	equal(t, "a server", misses(evalrun.Rival{URL: other.URL}), [2]int{0, 1})

	first := l.Rule.Hash
	l.Edit("copy customer data out", "seem vague")
	equal(t, "the previous version", misses(evalrun.Rival{}), [2]int{0, 6})
	equal(t, "a version by its hash", misses(evalrun.Rival{Rule: first[:8]}), [2]int{6, 0})
}

func TestTheEnginesKeyAndDigestDoNotFollowARivalToAnotherServer(t *testing.T) {
	l := newLab(t)
	l.Project.Home = l.Project.Home.With(map[string]string{
		engines.APIKeyVariable:        "secret",
		"INTUTIC_DECIDE_MODEL_DIGEST": "sha256:1",
	})
	l.Configure(engines.Settings{})
	other := fakeengine.Start(fakeengine.Keywords)
	defer other.Close()
	first, second, err := l.Project.Rivals(l.Scorer, evalrun.Rival{URL: other.URL})
	succeeds(t, err)
	equal(t, "the first's key", first.Engine.Config().APIKey, "secret")
	equal(t, "the second's", second.Engine.Config().APIKey+second.Engine.Config().Digest, "")
}
