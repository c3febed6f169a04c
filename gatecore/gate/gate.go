// Package gate decides one tool call under the policy snapshot, and records what it did. It is
// not public API.
package gate

import (
	"cmp"
	"context"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/decidelog"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/snapshot"
)

// CodeSnapshot names a refusal by one of the snapshot's rule lines.
const CodeSnapshot = "SNAPSHOT"

// Gate holds a snapshot and the means to judge calls under it.
type Gate struct {
	Home     home.Home
	Snapshot *snapshot.Snapshot
	// Engine opens the engine. It is called only for a call that some rule names.
	Engine func() engines.Engine
}

// Open reads a home's snapshot.
func Open(h home.Home) (*Gate, error) {
	s, err := snapshot.Read(h.SnapshotFile())
	if err != nil {
		return nil, err
	}
	return &Gate{h, s, func() engines.Engine { return h.Engine("") }}, nil
}

// Request is a call and what the harness says about it.
type Request struct {
	rule.Call
	Harness   string
	SessionID string
	// CallID is the harness's id for the call; the gate makes one up when there is none.
	CallID string
	// CanAsk means that the harness will really put an escalation to a person.
	CanAsk bool
	// Budget is the time that the decide rules may take.
	Budget time.Duration
}

// Decision is the gate's answer. An allow has only its Outcome.
type Decision struct {
	Outcome rule.Outcome
	Code    string
	// RuleID is decide.<ref>, a rule line's id, or "".
	RuleID string
	Reason string
}

// Allowed is the decision of a gate with no objection.
var Allowed = Decision{Outcome: rule.Allow}

// Unavailable refuses a call that could not be judged.
func Unavailable(cause string) Decision {
	return Decision{Outcome: rule.Refuse, Code: rule.CodeUnavailable, Reason: rule.CodeUnavailable + " — " + cause}
}

// Cited is the reason with the rule that gave it.
func (d Decision) Cited() string {
	if d.RuleID == "" {
		return d.Reason
	}
	return d.Reason + " [" + d.RuleID + "]"
}

// Decide runs the snapshot's rule lines and then, if they allow the call, its decide rules.
// A log that cannot be written never changes the decision.
func (g *Gate) Decide(ctx context.Context, req Request) Decision {
	records, lines := g.Snapshot.For(req.Tool)
	if len(records)+len(lines) == 0 {
		return Allowed
	}
	req.CallID = cmp.Or(req.CallID, decidelog.NewID())
	decision, findings := Allowed, []Decision(nil)
	for _, l := range lines {
		found := Decision{rule.Refuse, CodeSnapshot, l.ID, l.Reason}
		if l.Blocks() {
			decision = found
			break
		}
		findings = append(findings, found)
	}
	if decision == Allowed && len(records) > 0 {
		e := g.evaluate(ctx, req, records)
		if decision = e.decision(); decision.Outcome == rule.Escalate && !req.CanAsk {
			decision.Outcome = rule.Refuse
		}
		findings = append(findings, e.shadowFindings()...)
		g.log(e)
	}
	g.writeEvents(req, decision, findings)
	return decision
}

// writeEvents records what shadow rules would have done, and then what happened to the call.
func (g *Gate) writeEvents(req Request, decision Decision, findings []Decision) {
	var events []decidelog.Event
	now := canon.Time(time.Now())
	add := func(event, reason string) {
		events = append(events, decidelog.Event{Event: event, ToolName: req.Tool, Reason: reason,
			HarnessType: req.Harness, Timestamp: now, SessionID: req.SessionID, CallID: req.CallID})
	}
	for _, found := range findings {
		add(decidelog.ToolWouldBlock, found.Cited())
	}
	switch decision.Outcome {
	case rule.Refuse:
		add(decidelog.ToolBlocked, decision.Cited())
	case rule.Escalate:
		add(decidelog.ToolFlagged, rule.CodeEscalated+" — asked a person: "+decision.Cited())
	default:
		add(decidelog.ToolAllowed, "")
	}
	_ = decidelog.WriteEvents(g.Home, g.Snapshot.Root, events)
}
