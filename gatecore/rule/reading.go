package rule

import (
	"slices"

	"example.com/intutic/engines"
)

// Truth is a value of three-valued logic. In this order, AND is the minimum and OR the maximum.
type Truth int8

// False, unknown and true.
const (
	F Truth = iota
	U
	T
)

func (t Truth) String() string { return "FUT"[t : t+1] }

// Reading is an answer reduced to what a verdict needs, which is also what the decide log keeps.
type Reading struct {
	// Known is false for a question without an answer.
	Known bool
	// P is the tracked probability: that of yes, a choice's largest mean, or the mean of a
	// decision: rule's match option.
	P float64
	// Mean and Spread give each option's mean and range over the orders, indexed like its options.
	Mean, Spread []float64
}

// Readings has one Reading for each of a rule's questions.
type Readings []Reading

// Complete reports whether every question has an answer.
func (rs Readings) Complete() bool {
	return len(rs) > 0 && !slices.ContainsFunc(rs, func(r Reading) bool { return !r.Known })
}

// Read reduces one answer.
func Read(q engines.Question, a engines.Answer) Reading {
	if !q.IsChoice() {
		return Reading{Known: true, P: a.P}
	}
	if len(a.PerOrder) == 0 {
		return Reading{}
	}
	r := Reading{Known: true}
	for _, option := range q.Options {
		sum, least, most := 0.0, 1.0, 0.0
		for _, order := range a.PerOrder {
			p := order[option]
			sum, least, most = sum+p, min(least, p), max(most, p)
		}
		r.Mean = append(r.Mean, sum/float64(len(a.PerOrder)))
		r.Spread = append(r.Spread, most-least)
	}
	r.P = slices.Max(r.Mean)
	return r
}

// Read reduces an engine's answers to this rule's questions.
func (r *Rule) Read(answers map[string]engines.Answer) Readings {
	readings := make(Readings, len(r.Questions))
	for i, q := range r.Questions {
		if a, ok := answers[q.Name]; ok {
			readings[i] = Read(q.Question, a)
		}
	}
	return r.Track(readings)
}

// Track gives readings the probability that this rule follows, and returns them.
func (r *Rule) Track(readings Readings) Readings {
	if r.Decision != nil && readings[0].Known {
		readings[0].P = readings[0].Mean[r.When.option]
	}
	return readings
}

// Value puts the probability of yes through the band.
func (r Reading) Value(band Band) Truth {
	if !r.Known {
		return U
	}
	return band.Value(r.P)
}

// Option is the value of "the choice is option i". When the orders disagree by more than the
// band's width it is unknown, whatever the mean.
func (r Reading) Option(i int, band Band) Truth {
	if !r.Known || r.Spread[i] > band.YesAt-band.NoBelow {
		return U
	}
	return band.Value(r.Mean[i])
}

// Top is the index of the option with the largest mean, the first on a tie.
func (r Reading) Top() int {
	if len(r.Mean) == 0 {
		return -1
	}
	return slices.Index(r.Mean, slices.Max(r.Mean))
}

// Undecided reports whether the answer is unknown. A choice is when no option is true and one is unknown.
func (r Reading) Undecided(band Band) bool {
	if r.Mean == nil {
		return r.Value(band) == U
	}
	best := F
	for i := range r.Mean {
		best = max(best, r.Option(i, band))
	}
	return best == U
}

// Eval computes the expression. readings and bands are indexed like the rule's questions.
func (e *Expr) Eval(readings Readings, bands []Band) Truth {
	switch {
	case e.op == "NOT":
		return T - e.left.Eval(readings, bands)
	case e.op == "AND":
		return min(e.left.Eval(readings, bands), e.right.Eval(readings, bands))
	case e.op == "OR":
		return max(e.left.Eval(readings, bands), e.right.Eval(readings, bands))
	case e.question >= len(readings):
		return U
	case e.Option != "":
		return readings[e.question].Option(e.option, bands[e.question])
	}
	return readings[e.question].Value(bands[e.question])
}

// Score is the expression over complete readings as a number from 0 to 1: AND takes the smaller,
// and OR the larger. It ranks calls as a band that slides from 0 to 1 would.
func (e *Expr) Score(readings Readings) float64 {
	switch {
	case e.op == "NOT":
		return 1 - e.left.Score(readings)
	case e.op == "AND":
		return min(e.left.Score(readings), e.right.Score(readings))
	case e.op == "OR":
		return max(e.left.Score(readings), e.right.Score(readings))
	case e.Option != "":
		return readings[e.question].Mean[e.option]
	}
	return readings[e.question].P
}
