package gatecore

import (
	"time"

	"example.com/intutic/gatecore/judge/ask"
	"example.com/intutic/gatecore/rule"
)

// A Value is an answer in three-valued logic.
type Value string

// The values.
const (
	True    Value = "T"
	False   Value = "F"
	Unknown Value = "U"
)

// An Outcome is what [Options.When] makes of the answers.
type Outcome string

// A true expression refuses, a false one allows, and an unknown one escalates to a person.
const (
	Refuse   Outcome = "refuse"
	Allow    Outcome = "allow"
	Escalate Outcome = "escalate"
)

// A Result is what the model said.
type Result struct {
	// Answers has an entry for each question.
	Answers map[string]Answer

	// Value and Outcome are those of [Options.When], and empty without it.
	Value   Value
	Outcome Outcome

	// TooLarge means that the state was over 16,384 bytes or did not fit the model. A state is
	// never cut: every answer is Unknown, and no model is named.
	TooLarge bool

	// Model and ModelDigest name the model that answered. A strong digest changes when the
	// weights do; any other is only a name.
	Model, ModelDigest string
	StrongDigest       bool

	Latency time.Duration
}

// An Answer is the model's reply to one question.
type Answer struct {
	// P is the probability of yes, and Value what the band makes of it. For a choice they are
	// those of the likeliest option.
	P     float64
	Value Value

	// Choice is the option whose value is True, or empty.
	Choice string
	// Options has an entry for each option of a choice.
	Options map[string]OptionAnswer
}

// An OptionAnswer is what the model makes of one option. Models favour positions, so a choice is
// asked in several orders.
type OptionAnswer struct {
	// P is the mean probability over the orders, and Spread its range.
	P, Spread float64
	// Value is Unknown, whatever P is, when Spread exceeds the band's width.
	Value Value
}

func newResult(r ask.Result) *Result {
	result := &Result{Answers: map[string]Answer{}, TooLarge: r.TooLarge, Latency: r.Latency,
		Model: r.Identity.Model, ModelDigest: r.Identity.Digest, StrongDigest: r.Identity.Strong}
	if r.Verdict != nil {
		result.Value, result.Outcome = Value(r.Verdict.Value.String()), Outcome(r.Verdict.Outcome)
	}
	for i, q := range r.Questions {
		result.Answers[q.Name] = newAnswer(q, r.Readings[i])
	}
	return result
}

func newAnswer(q rule.Question, reading rule.Reading) Answer {
	a := Answer{P: reading.P, Value: Value(reading.Value(q.Band).String())}
	if !q.IsChoice() {
		return a
	}
	a.Options = map[string]OptionAnswer{}
	for i, name := range q.Options {
		option := OptionAnswer{Value: Value(reading.Option(i, q.Band).String())}
		if reading.Known {
			option.P, option.Spread = reading.Mean[i], reading.Spread[i]
		}
		if i == reading.Top() {
			a.Value = option.Value
		}
		a.Options[name] = option
		if option.Value == True {
			a.Choice = name
		}
	}
	return a
}
