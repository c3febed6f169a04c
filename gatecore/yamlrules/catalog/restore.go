package catalog

import (
	"encoding/json"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

// stored is a decision: rule's Source: the rule with all that its configuration adds. Stores keep
// it, so a field may be added and never renamed.
type stored struct {
	ID       string        `json:"id"`
	Decision *DecisionSpec `json:"decision"`
	Enforce  bool          `json:"enforce"`

	Provider        string `json:"provider"`
	Raw             bool   `json:"raw"`
	OperatorContext string `json:"operator_context"`
	MaxState        int    `json:"max_state"`
	MaxHistory      int    `json:"max_history"`
}

func (s stored) rule(origin rule.Origin, selector *Program) *rule.Rule {
	spec, rollout := s.Decision, rule.Shadow
	if s.Enforce {
		rollout = rule.Enforce
	}
	d := rule.Decision{
		Select: spec.Select, Selects: selects(selector), View: spec.View, MaxHistory: s.MaxHistory,
		Instructions: spec.Instructions, Options: spec.Options, Match: spec.MatchOption, Abstain: spec.AbstainOption,
		Setting: rule.Setting{
			Provider:        s.Provider,
			Raw:             s.Raw,
			OperatorContext: s.OperatorContext,
			MaxState:        s.MaxState,
		},
	}
	band := rule.Band{YesAt: spec.DenyThreshold, NoBelow: spec.MatchThreshold}
	if band.YesAt == 0 { // it is measured as a rule that would block only at certainty
		band.YesAt = 1
	}
	r := rule.NewDecision(s.ID, origin, d, band, rollout)
	source, _ := canon.Parse(home.JSON(s, ""))
	r.Source, _ = source.(canon.Object)
	return r
}

// Restore reads a rule of either dialect back from its Source.
func Restore(source string, origin rule.Origin) (*rule.Rule, error) {
	var s stored
	if json.Unmarshal([]byte(source), &s) != nil || s.Decision == nil {
		return rule.Parse(source, origin)
	}
	selector, err := Compile(s.Decision.Select)
	if err != nil {
		return nil, err
	}
	return s.rule(origin, selector), nil
}
