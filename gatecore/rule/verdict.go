package rule

import (
	"maps"
	"math"
	"slices"
)

// Outcome is what happens to a call.
type Outcome string

// The outcomes. Unavailable belongs to a rule whose engine failed, never to a call.
const (
	Allow       Outcome = "allow"
	Refuse      Outcome = "refuse"
	Escalate    Outcome = "escalate"
	Unavailable Outcome = "unavailable"
)

// outcomes is what each value comes to, unless a rule says escalate: refuse.
var outcomes = []Outcome{F: Allow, U: Escalate, T: Refuse}

// Outcome is what an evaluation counts the value as.
func (t Truth) Outcome() Outcome { return outcomes[t] }

// Truth is the inverse of Truth.Outcome; ok is false for an outcome that says nothing of the call.
func (o Outcome) Truth() (t Truth, ok bool) {
	i := slices.Index(outcomes, o)
	return Truth(i), i >= 0
}

// The codes that name a refusal.
const (
	CodeRefused     = "DECIDE_REFUSED"
	CodeEscalated   = "DECIDE_ESCALATED"
	CodeUnavailable = "GOVERNANCE_UNAVAILABLE"
	// CodeDenied is a decision: rule's.
	CodeDenied = "DECISION_DENIED"
)

// Verdict is one rule's decision on one call.
type Verdict struct {
	Value   Truth
	Outcome Outcome
	Code    string
	// Via is how a person is reached when the outcome is Escalate.
	Via string
}

// Combiner is a logistic score over the questions' log-odds. Under a pin it replaces `when`.
type Combiner struct {
	Bias    float64            `json:"bias"`
	Weights map[string]float64 `json:"weights"`
	// Band reads the score; without one the rule's applies.
	Band *Band `json:"band,omitempty"`
}

// Score is the combiner's probability of a refusal; ok is false when a weighted question has no answer.
func (c *Combiner) Score(r *Rule, readings Readings) (score float64, ok bool) {
	x := c.Bias
	for _, name := range slices.Sorted(maps.Keys(c.Weights)) {
		i := r.Index(name)
		if i < 0 || i >= len(readings) || !readings[i].Known {
			return 0, false
		}
		p := min(max(readings[i].P, 1e-12), 1-1e-12)
		x += float64(c.Weights[name] * math.Log(p/(1-p))) // the conversion stops a fused multiply-add
	}
	return 1 / (1 + math.Exp(-x)), true
}

// Value reduces readings to true, false or unknown: by the combiner if there is one, else by
// `when` at the given bands. A decision: rule has one question, and so takes no combiner.
func (r *Rule) Value(readings Readings, bands []Band, combiner *Combiner) Truth {
	if r.Decision != nil {
		return r.level(readings, bands[0])
	}
	if combiner == nil {
		return r.When.Eval(readings, bands)
	}
	score, ok := combiner.Score(r, readings)
	switch {
	case !ok:
		return U
	case combiner.Band != nil:
		return combiner.Band.Value(score)
	}
	return r.Band.Value(score)
}

// Verdict is what a value comes to under this rule.
func (r *Rule) Verdict(value Truth) Verdict {
	switch value {
	case T:
		if r.Decision != nil {
			return Verdict{T, Refuse, CodeDenied, ""}
		}
		return Verdict{T, Refuse, CodeRefused, ""}
	case F:
		return Verdict{F, Allow, "", ""}
	}
	if r.Decision != nil { // flagged: nobody is asked
		return Verdict{U, Escalate, "", ""}
	}
	if r.Escalate == "refuse" {
		return Verdict{U, Refuse, CodeEscalated, ""}
	}
	return Verdict{U, Escalate, CodeEscalated, r.Escalate}
}
