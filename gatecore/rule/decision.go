package rule

import (
	"cmp"
	"slices"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// The views of a decision: rule.
const (
	ViewAction  = "action"
	ViewSession = "session"
)

// Policy is the name of a decision: rule's one question.
const Policy = "policy"

// Decision is what a decision: rule has in place of tools, `when` and a SOP's text.
type Decision struct {
	// Select is the selector's source, and Selects runs it on a stored call.
	Select  string
	Selects func(call.Call) bool
	View    string

	Instructions   string
	Options        map[string]string
	Match, Abstain string
	// MaxHistory is how many earlier calls the session view shows.
	MaxHistory int
	Setting
}

// Setting is what the provider configuration adds to a rule. The zero value is the self-hosted
// engine with credentials masked.
type Setting struct {
	// Provider is the hosted protocol with its routing, or "" for the self-hosted engine.
	Provider string
	// Raw sends credentials unmasked.
	Raw bool
	// OperatorContext is a canonical JSON object, or "".
	OperatorContext string
	// MaxState is the room for the state in a provider's request.
	MaxState int
}

// NewDecision makes the rule that a decision: block means. band's YesAt is deny_threshold, and its
// NoBelow is match_threshold.
func NewDecision(id string, origin Origin, d Decision, band Band, rollout string) *Rule {
	if d.View != ViewSession {
		d.View, d.MaxHistory = ViewAction, 0
	}
	if d.Provider == "" {
		d.MaxState = MaxStateBytes
	}
	d.OperatorContext = cmp.Or(d.OperatorContext, "{}")
	q := Question{engines.Described(Policy, d.Instructions, d.Options), band}
	r := &Rule{
		Origin:    origin,
		ID:        id,
		On:        OnToolCall,
		Rollout:   rollout,
		Questions: []Question{q},
		Band:      band,
		Decision:  &d,
		When:      &Expr{Question: Policy, Option: d.Match, option: slices.Index(q.Options, d.Match)},
	}
	r.Hash = canon.SHA256(r.HashInput())
	return r
}

// shown is all that shapes what the model is shown.
func (d *Decision) shown(q Question) canon.Object {
	return canon.Object{}.With("ask", q.Ask).With("view", d.View).With("max_history", d.MaxHistory).With("max_state",
		d.MaxState).
		With("provider", d.Provider).With("raw", d.Raw).With("operator_context", d.OperatorContext)
}

func (d *Decision) hashInput(q Question) string {
	return canon.String(d.shown(q).With("select", d.Select).With("match", d.Match).With("abstain", d.Abstain).
		With("band", q.Band.Object()))
}

// Choice is the option that a decision: rule's model ranked first; sole is false on a tie.
func (r *Rule) Choice(reading Reading) (option string, sole bool) {
	if !reading.Known {
		return "", false
	}
	top := reading.Top()
	return r.Questions[0].Options[top], !slices.Contains(reading.Mean[top+1:], reading.Mean[top])
}

// level is T for block and U for flag only. An abstention, a tie and a missing answer are F, since
// the call goes ahead unremarked.
func (r *Rule) level(readings Readings, band Band) Truth {
	if len(readings) == 0 {
		return F
	}
	if option, sole := r.Choice(readings[0]); !sole || option != r.Decision.Match {
		return F
	}
	return band.Value(readings[0].Mean[r.When.option])
}

// Atom is the value of "the answer to q is its option k".
func (r *Rule) Atom(q Question, reading Reading, k int) Truth {
	switch {
	case r.Decision == nil:
		return reading.Option(k, q.Band)
	case k == r.When.option:
		return r.level(Readings{reading}, q.Band)
	}
	return F
}

// Flags reports whether the outcome between the rule's thresholds lets the call go ahead, with a finding.
func (r *Rule) Flags() bool { return r.Decision != nil }

// Takes reports whether the rule judges a stored call.
func (r *Rule) Takes(c call.Call) bool {
	if r.Decision == nil {
		return c.Context == "" && r.Selects(c.Tool)
	}
	return r.Decision.Selects(c)
}

// Combinable reports whether a combiner can stand in for the way that the rule joins its answers.
func (r *Rule) Combinable() bool { return r.Decision == nil }

// SharesBudget reports whether the rule must be answered within the harness's time for a call.
// A decision: rule has a budget of its own.
func (r *Rule) SharesBudget() bool { return r.Decision == nil }

// ReadsWinner reports whether a question's probability is that of whichever option won, and not
// that of the options which the rule objects to.
func (r *Rule) ReadsWinner(q Question) bool { return q.IsChoice() && r.Decision == nil }
