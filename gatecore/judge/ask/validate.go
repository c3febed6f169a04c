package ask

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

const maxQuestions = 8

// validate has the rule reader check the members. Without a when, the rule has only Questions.
func validate(members canon.Object) (*rule.Rule, error) {
	members = members.With("id", "ask").With("on", rule.OnResponse)
	if _, ok := members.Get("when"); ok {
		return rule.FromValue(members, rule.Origin{})
	}
	value, _ := members.Get("questions")
	questions, _ := value.(canon.Object)
	if len(questions) == 0 || len(questions) > maxQuestions {
		return rule.FromValue(members.With("when", "any"), rule.Origin{}) // for its message
	}
	// A rule must use all its questions, and a when that names eight can be too long. So each
	// question is read as a rule of its own.
	var all rule.Rule
	for _, q := range questions {
		when := q.Key
		body, _ := q.Value.(canon.Object)
		if kind, _ := body.Text("type"); kind == "choice" {
			when += " == " + rule.NoneOfThese
		}
		one, err := rule.FromValue(members.With("questions", canon.Object{q}).With("when", when), rule.Origin{})
		if err != nil {
			return nil, err
		}
		all.Questions = append(all.Questions, one.Questions[0])
	}
	slices.SortFunc(all.Questions, func(a, b rule.Question) int { return strings.Compare(a.Name, b.Name) })
	return &all, nil
}
