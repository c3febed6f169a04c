package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/event"

	"example.com/intutic/gatecore/yamlrules/provider"
)

// Entry is a valid rule file. Treat it as immutable.
type Entry struct {
	Spec
	Path string
	// Line is that of the id.
	Line int
	// Steps is the compiled expr, or select, or each step of a sequence.
	Steps  []*Program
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
	spec, cfg := e.Decision, cmp.Or(e.config, provider.Local())
	setting := cfg.Setting(engines.Described(rule.Policy, spec.Instructions, spec.Options))
	s := stored{e.ID, spec, e.Enforce, setting.Provider, setting.Raw, setting.OperatorContext, setting.MaxState,
		cmp.Or(spec.MaxHistoryCalls, max(1, cfg.State.MaxCalls-1))}
	// Ids are unique, so the ref needs no file name and survives a move.
	return s.rule(rule.Origin{SOP: "rules", SOPTitle: e.Title, Text: e.Description}, e.Steps[0])
}

func selects(selector *Program) func(call.Call) bool {
	return func(c call.Call) bool {
		return slices.ContainsFunc(event.Of(c, c.Situation()), func(ev event.Event) bool {
			return selector.MayMatch(Stored(ev))
		})
	}
}
