package decidelog

import (
	"slices"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

// Answer is one question's answer as the log keeps it. For a choice, P and Spread map each
// option to its mean and range; the single orders are not kept.
type Answer struct {
	Type   string     `json:"type"`
	P      any        `json:"p,omitempty"`
	PRaw   any        `json:"pRaw,omitempty"`
	Value  string     `json:"value,omitempty"`
	Spread any        `json:"spread,omitempty"`
	Atoms  any        `json:"atoms,omitempty"`
	Band   [2]float64 `json:"band"`
}

// Answers puts a judge's answer into the log's form; it is nil when there is none. A learned score
// is logged like one more yes/no question, without the words behind it.
func Answers(r *rule.Rule, answer judge.Answer) map[string]Answer {
	answers := modelAnswers(r, answer.Readings)
	if answer.Opinion == nil {
		return answers
	}
	if answers == nil {
		answers = map[string]Answer{}
	}
	p, band := answer.Opinion.P(), judge.BandOf(answer.Opinion.Setting)
	answers[judge.ScoreName] = Answer{
		Type:  "yes_no",
		P:     p,
		PRaw:  p,
		Value: judge.TruthOf(*answer.Opinion).String(),
		Band:  [2]float64{band.NoBelow, band.YesAt},
	}
	return answers
}

func modelAnswers(r *rule.Rule, readings rule.Readings) map[string]Answer {
	if !readings.Complete() {
		return nil
	}
	answers := map[string]Answer{}
	for i, q := range r.Questions {
		reading := readings[i]
		a := Answer{Type: q.Type(), Band: [2]float64{q.Band.NoBelow, q.Band.YesAt}}
		if !q.IsChoice() {
			a.P, a.PRaw, a.Value = reading.P, reading.P, reading.Value(q.Band).String()
			answers[q.Name] = a
			continue
		}
		var means, spreads, atoms canon.Object
		for k, option := range q.Options {
			means, spreads = means.With(option, reading.Mean[k]), spreads.With(option, reading.Spread[k])
		}
		for _, atom := range r.When.Atoms() {
			if atom.Question == q.Name {
				atoms = atoms.With(q.Name+" == "+atom.Option,
					r.Atom(q, reading, slices.Index(q.Options, atom.Option)).String())
			}
		}
		a.P, a.Spread, a.Atoms = means, spreads, atoms
		answers[q.Name] = a
	}
	return answers
}

func withoutMeans(answers map[string]Answer) map[string]Answer {
	if answers == nil {
		return nil
	}
	out := map[string]Answer{}
	for name, a := range answers {
		if a.Type == "choice" {
			a.P, a.Spread = nil, nil
		}
		out[name] = a
	}
	return out
}

// Reading turns an answer that was read from a log back into one for q. It is not Known when
// the line had been shrunk, or holds something other than probabilities.
func (a Answer) Reading(q engines.Question) rule.Reading {
	known := true
	probability := func(v any) float64 {
		p, ok := v.(float64)
		known = known && ok && p >= 0 && p <= 1
		return p
	}
	var r rule.Reading
	if q.IsChoice() {
		means, _ := a.P.(map[string]any)
		spreads, _ := a.Spread.(map[string]any)
		for _, option := range q.Options {
			r.Mean, r.Spread = append(r.Mean, probability(means[option])), append(r.Spread,
				probability(spreads[option]))
		}
		r.P = slices.Max(r.Mean)
	} else {
		r.P = probability(a.P)
	}
	r.Known = known
	if !known {
		return rule.Reading{}
	}
	return r
}
