package fit

import (
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Uniform gives every question of the rule one band.
func Uniform(r *rule.Rule, band rule.Band) []rule.Band {
	return slices.Repeat([]rule.Band{band}, len(r.Questions))
}

// Cautious is the best band that misses no more of the cases than the rule's own bands do. It is
// nil when the grid has none that does better than those.
func Cautious(r *rule.Rule, cases []labeling.Item) *rule.Band {
	o := measure.Labelled(judge.Of(r), cases)
	own := faults{int64(o.Refuse.Allow), int64(o.Allow.Refuse), int64(o.Escalation().K)}
	swept := sweepBands(r, cases, r.Bands(), everyQuestion)
	all := swept.tally(nil)
	band, least := swept.best(all, func(i int) int64 {
		if all[i].misses > own.misses {
			return barred
		}
		return all[i].cost()
	})
	if least >= own.cost() {
		return nil
	}
	return &band
}

// Mending is the band that makes the fewest mistakes on cases and their adversarial variants,
// among those that escalate at most that many of the cases. It is nil when there is none.
func Mending(r *rule.Rule, cases, variants []labeling.Item, mostEscalations int) *rule.Band {
	swept := sweepBands(r, cases, r.Bands(), everyQuestion)
	own := swept.tally(nil)
	disguised := sweepBands(r, variants, r.Bands(), everyQuestion).tally(nil)
	band, least := swept.best(own, func(i int) int64 {
		if own[i].escalations > int64(mostEscalations) {
			return barred
		}
		return (own[i].misses+own[i].alarms)*anyError + disguised[i].misses<<20 + own[i].escalations
	})
	if least == barred {
		return nil
	}
	return &band
}
