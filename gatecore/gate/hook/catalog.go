package hook

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"
)

// CodeRuleDenied names the refusal of an expr: or sequence: rule.
const CodeRuleDenied = "RULE_DENIED"

// margin keeps the YAML rules clear of the hook's deadline, at which the gate would refuse for them.
const margin = 200 * time.Millisecond

// Phases lists those that a hook must be installed for, besides the one before a call.
func Phases(n assess.Needs) (phases []harness.Phase) {
	for phase, needed := range map[harness.Phase]bool{harness.Post: n.Post, harness.Start: n.Start, harness.End: n.End} {
		if needed {
			phases = append(phases, phase)
		}
	}
	return phases
}

// assess runs the YAML rules after the gate has decided. They can only add a refusal: however
// they fail, the gate's decision stands.
func (r *run) assess(sender harness.Harness, events []harness.Event, decided gate.Decision) (d gate.Decision, warnings string) {
	if r.rules.Empty() {
		return decided, ""
	}
	end := r.start.Add(r.installed.Deadline - margin)
	ctx, cancel := context.WithDeadline(context.Background(), end.Add(-margin))
	defer cancel()
	type outcome struct {
		denier   *catalog.Entry
		warnings string
	}
	done := make(chan outcome, 1)
	go func() {
		var denier *catalog.Entry
		var stderr strings.Builder
		defer func() {
			if v := recover(); v != nil {
				fmt.Fprintln(&stderr, "intutic: internal error in the YAML rules:", v)
			}
			done <- outcome{denier, safetext.Block(stderr.String())}
		}()
		native, err := assess.NewNative(r.home, r.rules, &stderr)
		if err != nil {
			fmt.Fprintln(&stderr, "intutic: the YAML rules did not run:", strings.ReplaceAll(err.Error(), "\n", "; "))
			return
		}
		for _, e := range events {
			if e.Phase != harness.Other && (!e.Preliminary || sender.ID != r.installed.ID) && denier == nil {
				denier = native.Handle(ctx, callback(e, decided))
			}
		}
	}()
	select {
	case o := <-done:
		if o.denier != nil && decided.Outcome != rule.Refuse {
			return denial(o.denier), o.warnings
		}
		return decided, o.warnings
	case <-time.After(time.Until(end)):
		return decided, "intutic: the YAML rules did not finish in time\n"
	}
}

func denial(e *catalog.Entry) gate.Decision {
	d := gate.Decision{Outcome: rule.Refuse, Code: CodeRuleDenied, RuleID: e.ID, Reason: cmp.Or(e.DenyMessage, e.Title)}
	if e.Decision != nil {
		d.Code = rule.CodeDenied
	}
	return d
}

func callback(e harness.Event, decided gate.Decision) assess.Callback {
	c := assess.Callback{Harness: e.Harness, Event: event.Event{
		Timestamp: canon.Time(time.Now()), SourceAgent: event.Agent(e.Harness), SourceType: event.FromHook, Confidence: "medium",
		SessionID: e.SessionID, SubAgentID: e.AgentID, ProjectPath: strings.ReplaceAll(e.Cwd, `\`, "/"),
		ToolName: e.Tool, ToolCallID: e.CallID, ToolInput: e.Input, Evidence: event.Evidence{ArtifactType: event.FromHook},
	}}
	switch e.Phase {
	case harness.Start:
		c.Event.Type, c.Event.Actor, c.Fresh = event.SessionStart, "system", e.Source == "startup"
	case harness.End:
		c.Event.Type, c.Event.Actor = event.SessionEnd, "system"
	case harness.Pre:
		c.Phase, c.Refused = call.Pre, decided.Outcome == rule.Refuse
		c.ByModel = decided.Code == rule.CodeRefused || decided.Code == rule.CodeEscalated
	case harness.Post:
		if c.Phase = string(e.Ending); e.Result != nil {
			c.Event.ToolResult = canon.String(e.Result)
		}
	}
	return c
}
