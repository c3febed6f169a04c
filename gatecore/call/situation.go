package call

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// The phases in which a tool call is seen.
const (
	Pre    = "pre"
	Result = "result"
	Failed = "failed"
	Denied = "denied"
	// Observed is a call that a transcript or telemetry shows, which nothing can stop any more.
	Observed = "observed"
)

// The gaps that the evidence on a call may have. Package session finds more.
const (
	GapCurrent      = "current_incomplete"
	GapPrefix       = "prefix_incomplete"
	GapNoStart      = "session_start_unobserved"
	GapObservation  = "incomplete_observation"
	GapHistoryCalls = "history_limit"
	GapHistoryBytes = "history_bytes_limit"
)

// WithGaps adds to a sorted set of gaps, leaving the original alone.
func WithGaps(gaps []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(gaps, more))))
}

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
	// Phase is one of the phases above; "" means Pre.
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
		s.Phase = Pre
	}
	return s
}

// In returns the call in a situation.
func (c Call) In(s Situation) Call {
	if s.Phase == Pre {
		s.Phase = ""
	}
	c.Context = Compact(s)
	if c.Context == "{}" {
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

// Compact is JSON on one line, with nothing escaped for HTML. It panics on a RawMessage
// that is not JSON, which only a caller's mistake can put there.
func Compact(v any) string {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}
