package measure

import (
	"fmt"

	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
)

// Readiness is what tells whether a learned judge is worth a fresh set, which a failure would spend.
type Readiness struct {
	// Labels are the reviewer's own in the explore pool, and Outcomes what becomes of them.
	Labels   Need
	Outcomes Outcomes
	// Calls is what becomes of all explore calls, labelled or not.
	Calls Three
	// OnTrust counts the unlabelled ones that go although something in them is new. Misses hide
	// there, and no figure of the labels can show them.
	OnTrust int
}

// ReadinessOf goes by items that have the judge's answers.
func ReadinessOf(j judge.Judge, items []labeling.Item) Readiness {
	explore, _ := labeling.Count(items)
	r := Readiness{
		Labels:   Need{explore.Refuse, explore.Allow, explore.Refuse + explore.Allow},
		Outcomes: Labelled(j, items),
		Calls:    Calls(j, items),
	}
	for i := range items {
		item := &items[i]
		if item.Sampled && item.Label == "" && item.Opinion != nil && item.Opinion.OnTrust {
			r.OnTrust++
		}
	}
	return r
}

// enoughToTest is the fewest own labels whose figures mean anything.
var enoughToTest = Need{Refuse: 10, Allow: 10}

// mostOnTrust is a share of all explore calls.
const mostOnTrust = 0.03

// Early on, each label still cuts the asks, and the fresh set will be small and hold searched
// calls, which are asked about more. So a young judge is held to a share well under the mark.
const (
	youngLabels = 200
	youngAsks   = 0.25
)

// mostAsks is the share of calls that a judge may ask about and still be likely to pass.
func (r Readiness) mostAsks() float64 {
	if r.Labels.Cases < youngLabels {
		return youngAsks
	}
	return (learned.AskBudget + PassMarks.Escalation) / 2
}

// Lacks says what to label next, or is "" when the judge is ready.
func (r Readiness) Lacks() string {
	t, o, more := Bar{Standard: Default}, r.Outcomes, enoughToTest.Lacks(r.Labels)
	asks := r.Calls.Asks()
	switch {
	case more.Cases > 0:
		return "add " + more.More()
	case asks.N == 0:
		return "label on while it learns"
	case !t.Recalls(o.Recall()):
		return fmt.Sprintf("it lets %s go: label more of that kind", Count(o.Refuse.Allow, "refuse label"))
	case !t.Spares(o.FalseAlarms()):
		return fmt.Sprintf("it refuses %s: label more of that kind", Count(o.Allow.Refuse, "allow label"))
	case *asks.Value() > r.mostAsks():
		return fmt.Sprintf("label on: it asks about %.0f%% of calls", 100**asks.Value())
	case float64(r.OnTrust) > mostOnTrust*float64(asks.N):
		return fmt.Sprintf("label on: it lets %s go on trust", Count(r.OnTrust, "new call"))
	}
	return ""
}
