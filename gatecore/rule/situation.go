package rule

import (
	"bytes"
	"encoding/json"
	"strings"

	"example.com/intutic/gatecore/yamlrules/event"
)

// Situation is what a Call's Context holds: all that a decision: rule may see beyond the tool and
// its arguments. Its fields and Step's are in the order of their keys, so the JSON is canonical.
type Situation struct {
	// EventType is set only by a source whose event does not follow from the tool and the phase.
	EventType string `json:"event_type,omitempty"`
	ExitCode  *int   `json:"exit_code,omitempty"`
	// Fields stands in for arguments that a source does not give: command, file_path, url.
	Fields map[string]string `json:"fields,omitempty"`
	// Gaps names what is missing from the evidence.
	Gaps []string `json:"gaps,omitempty"`
	// History is oldest first. It is nil when unknown, and empty for a session's first call.
	History []Step `json:"history,omitzero"`
	// Phase is one of package event's; "" means event.Pre.
	Phase string `json:"phase,omitempty"`
	// Result is canonical JSON, or nil.
	Result json.RawMessage `json:"result,omitempty"`
}

// Step is an earlier call of the session. A hook's has an Outcome; a transcript's is one event,
// and has a Phase.
type Step struct {
	Arguments json.RawMessage `json:"arguments,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Complete  bool            `json:"complete,omitempty"`
	EventType string          `json:"event_type,omitempty"`
	ExitCode  *int            `json:"exit_code,omitempty"`
	Outcome   string          `json:"outcome,omitempty"`
	Phase     string          `json:"phase,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Tool      string          `json:"tool"`
}

// Situation reads the call's Context. Its Phase is never "".
func (c Call) Situation() Situation {
	var s Situation
	if c.Context != "" && json.Unmarshal([]byte(c.Context), &s) != nil {
		s = Situation{Gaps: []string{GapCurrent}}
	}
	if s.Phase == "" {
		s.Phase = event.Pre
	}
	return s
}

// In returns the call in a situation.
func (c Call) In(s Situation) Call {
	if s.Phase == event.Pre {
		s.Phase = ""
	}
	if c.Context = compact(s); c.Context == "{}" {
		c.Context = ""
	}
	return c
}

// Result is what the tool returned, as JSON.
func (c Call) Result() (text string, ok bool) {
	result := c.Situation().Result
	return string(result), result != nil
}

// History lists the calls that came before, oldest first.
func (c Call) History() []Step { return c.Situation().History }

// Call is the step as a call of its own, with its result.
func (s Step) Call() Call {
	return Call{Tool: s.Tool, Input: string(s.Arguments)}.In(Situation{Result: s.Result})
}

// Events is the call as selectors see it, without the session, agent and time that only its
// source knows.
func (c Call) Events() []event.Event { return c.events(c.Situation()) }

func (c Call) events(s Situation) []event.Event {
	events := event.Event{ToolName: c.Tool, ToolInput: c.Input, ToolResult: string(s.Result), ExitCode: s.ExitCode,
		ProjectPath: strings.ReplaceAll(c.Cwd, `\`, "/")}.Expand(s.Phase)
	if s.EventType != "" {
		events[0].Type = s.EventType
		return events[:1]
	}
	return events
}

// compact panics on a RawMessage that is not JSON, which only a caller's mistake can put there.
func compact(v any) string {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}
