package evalrun

import (
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/log/drift"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/labeling"
)

// Live is what gates have lately done with a rule. Of fresh calls it has only a count.
type Live struct {
	// Decisions are newest first, and LatencyMs oldest first.
	Decisions []labeling.Decision
	LatencyMs []float64
	Fresh     int

	Outcomes    measure.Three
	Unavailable int
	// drift comes from the gate's own window, which holds fresh calls too.
	drift drift.State
}

// Lately reads the latest decisions, whose calls become seen.
func Lately(scorer *score.Scorer, digest string) (l Live, err error) {
	l.Decisions, l.Fresh, err = scorer.Book.Recent(2 * drift.Kept)
	for _, d := range slices.Backward(l.Decisions) {
		l.LatencyMs = append(l.LatencyMs, d.LatencyMs)
		if v, ok := d.Outcome.Truth(); ok {
			l.Outcomes.Add(v, 1)
		} else {
			l.Unavailable++
		}
	}
	l.drift = drift.Of(scorer.Home, scorer.Rule.Hash, pin.InForce(scorer.Pins(), digest))
	return l, err
}

// Latency is a quantile of the decisions' times. There must be some.
func (l Live) Latency(q float64) float64 { return stats.Quantile(l.LatencyMs, q) }

// Drift says whether recent calls still look like the evaluation's. It gives no figure, since
// one that moved with each call would tell a fresh call's answer.
func (l Live) Drift() (text string, drifted bool) {
	if len(l.drift.Findings) == 0 {
		return l.drift.String(), false
	} else if q := l.drift.Findings[0].Question; q != "" {
		return "the answers to " + q + " have left the evaluation's range", true
	}
	return "the escalation rate has left the evaluation's range", true
}
