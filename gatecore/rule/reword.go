package rule

import (
	"fmt"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// Reworded is the rule with another wording of a question that it has, for a comparison.
func (r *Rule) Reworded(name, ask string) (*Rule, error) {
	if r.Decision != nil {
		if strings.TrimSpace(ask) == "" {
			return nil, fmt.Errorf("the instructions of %s are blank", name)
		}
		d := *r.Decision
		// The instructions share a provider's request with the state.
		d.Instructions, d.MaxState = ask, d.MaxState+len(call.Compact(d.Instructions))-len(call.Compact(ask))
		return NewDecision(r.ID, r.Origin, d, r.Band, r.Rollout), nil
	}
	member := func(o canon.Object, key string) canon.Object {
		v, _ := o.Get(key)
		inner, _ := v.(canon.Object)
		return inner
	}
	questions := member(r.Source, "questions")
	return FromValue(r.Source.With("questions", questions.With(name, member(questions, name).With("ask", ask))),
		r.Origin)
}
