package judge

import (
	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

// ScoreName stands for the learned score wherever a question's name would. No question can have it.
const ScoreName = "learned-score"

// BandOf is a learned judge's thresholds as probabilities.
func BandOf(s learned.Setting) rule.Band {
	return rule.Band{NoBelow: learned.Probability(s.AllowBelow), YesAt: learned.Probability(s.RefuseAt)}
}

// Score ranks a call by how surely it breaks the rule. ok is false without an answer to go by.
func (j Judge) Score(a Answer) (score float64, ok bool) {
	switch {
	case a.Settled && j.Kind == Cascade: // below every call that reached the model
		return a.Opinion.P() - 1, true
	case a.Settled:
		return a.Opinion.P(), true
	case !a.Readings.Complete():
		return 0, false
	case j.Combiner != nil:
		return j.Combiner.Score(j.Rule, a.Readings)
	}
	return j.Rule.When.Score(a.Readings), true
}

// Probabilities has the learned score and each answered question's probability, by name.
func (j Judge) Probabilities(a Answer) (all canon.Object) {
	if a.Opinion != nil {
		all = all.With(ScoreName, a.Opinion.P())
	}
	if a.Readings.Complete() {
		for i, q := range j.Rule.Questions {
			all = all.With(q.Name, a.Readings[i].P)
		}
	}
	return all
}
