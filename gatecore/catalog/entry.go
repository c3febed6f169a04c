package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/event"
	"example.com/intutic/gatecore/expr"
	"example.com/intutic/gatecore/provider"
	"example.com/intutic/gatecore/rule"
)

// Entry is a valid rule file. Treat it as immutable.
type Entry struct {
	Spec
	Path string
	// Line is that of the id.
	Line int
	// Steps is the compiled expr, or select, or each step of a sequence.
	Steps  []*expr.Program
	Within time.Duration
	// Rule is set for a decision: rule.
	Rule *rule.Rule

	config *provider.Config
}

// Place is the entry's file and line.
func (e *Entry) Place() string { return fmt.Sprintf("%s:%d", e.Path, e.Line) }

// Kind is expr, sequence or decision.
func (e *Entry) Kind() string {
	switch {
	case e.Sequence != nil:
		return "sequence"
	case e.Decision != nil:
		return "decision"
	}
	return "expr"
}

// Mode is enforce or monitor.
func (e *Entry) Mode() string {
	if e.Enforce {
		return "enforce"
	}
	return "monitor"
}

func (e *Entry) decisionRule() *rule.Rule {
	s, cfg := e.Decision, cmp.Or(e.config, provider.Local())
	rollout := rule.Shadow
	if e.Enforce {
		rollout = rule.Enforce
	}
	d := rule.Decision{
		Select: s.Select, Selects: e.selects, View: s.View,
		Instructions: s.Instructions, Options: s.Options, Match: s.MatchOption, Abstain: s.AbstainOption,
		MaxHistory: cmp.Or(s.MaxHistoryCalls, max(1, cfg.State.MaxCalls-1)),
		Setting:    cfg.Setting(engines.Described(rule.Policy, s.Instructions, s.Options)),
	}
	// Ids are unique, so the ref needs no file name and survives a move. With no deny_threshold,
	// the rule is measured as one that would block only at certainty.
	return rule.NewDecision(e.ID, rule.Origin{SOP: "rules", SOPTitle: e.Title, Text: e.Description}, d,
		rule.Band{YesAt: cmp.Or(s.DenyThreshold, 1), NoBelow: s.MatchThreshold}, rollout)
}

func (e *Entry) selects(c rule.Call) bool {
	return slices.ContainsFunc(c.Events(), func(ev event.Event) bool { return e.Steps[0].MayMatch(expr.Stored(ev)) })
}
