package gatecore

import (
	"maps"
	"slices"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

// A Question asks for one fact: yes or no, or, when it has Options, which of them.
type Question struct {
	// Ask is one line of 8 to 300 characters. It may not ask about approval, which any text can claim.
	Ask string
	// Options are 2 to 8 lower-case names. The option none_of_these is always added.
	Options []string
	// Band, if set, overrides [Options.Band] for this question.
	Band Band
}

// Questions are 1 to 8 questions by name. A name is lower case, like dest or exports_data.
type Questions map[string]Question

// A Band turns a probability into [True] at or above YesAt, [False] below NoBelow, and [Unknown]
// between. The zero Band means the default, 0.85 and 0.15.
type Band struct {
	YesAt, NoBelow float64
}

func (b Band) addTo(obj canon.Object) canon.Object {
	if b == (Band{}) {
		return obj
	}
	return obj.With("band", rule.Band(b).Object())
}

// object writes the questions as a rule does, for the rule reader to check.
func (qs Questions) object() (obj canon.Object) {
	for _, name := range slices.Sorted(maps.Keys(qs)) {
		q := qs[name]
		body := q.Band.addTo(canon.Object{}.With("type", "yes_no").With("ask", q.Ask))
		if q.Options != nil {
			var options []any
			for _, option := range q.Options {
				options = append(options, option)
			}
			body = body.With("type", "choice").With("options", options)
		}
		obj = append(obj, canon.Member{Key: name, Value: body})
	}
	return obj
}
