package session

import (
	"encoding/json"
	"slices"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
)

// replayedSessions is how many sessions of one file are followed at once.
const replayedSessions = 128

// Replay works out, from a record of past sessions, what a hook would have shown some rules.
// It takes each session to be recorded from its start.
type Replay struct {
	Rules    []*rule.Rule
	sessions Memory[History]
}

// Past is a call that is over.
type Past struct {
	call.Call
	Session, ID string
	// Ending is call.Result, call.Failed or call.Denied, or "" when that is not on record.
	Ending string
	Result json.RawMessage
}

// Add follows a session's next call. It returns the call in each situation, before and after it
// ran, that some rule selects and that holds more than the bare call.
func (p *Replay) Add(c Past) (cases []call.Call) {
	window := 0
	for _, r := range p.Rules {
		window = max(window, r.Window())
	}
	p.sessions.Max = replayedSessions
	h := p.sessions.Get(c.Session)
	if h.Revision == 0 {
		h.Start(true)
	}
	observe := func(phase string, result json.RawMessage) {
		step := call.Step{CallID: c.ID, Tool: c.Tool, Arguments: json.RawMessage(c.Input), Result: result}
		step.Complete = result != nil || phase == call.Pre || phase == call.Denied
		s := h.Observe(phase, step, window+1, MaxBytes)
		s.Result = result
		for _, r := range p.Rules {
			if captured, ok := r.Capture(c.Call, s); ok && !slices.Contains(cases, captured) {
				cases = append(cases, captured)
			}
		}
	}
	observe(call.Pre, nil)
	if c.Ending != "" {
		observe(c.Ending, c.Result)
	}
	return cases
}
