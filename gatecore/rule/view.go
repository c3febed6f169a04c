package rule

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/gatecore/yamlrules/event"
)

// Narrow drops the parts of a call's Context that the rule's view does not use. The state stays the same.
func (r *Rule) Narrow(c call.Call) call.Call {
	if r.Decision == nil || c.Context == "" {
		c.Context = ""
		return c
	}
	return c.In(r.Decision.narrow(c.Situation()))
}

func (d *Decision) narrow(s call.Situation) call.Situation {
	if d.View == ViewAction {
		s.History, s.Gaps = nil, slices.DeleteFunc(s.Gaps, func(gap string) bool { return gap != call.GapCurrent })
	} else if extra := len(s.History) - d.MaxHistory; extra > 0 {
		s.History, s.Gaps = s.History[extra:], call.WithGaps(s.Gaps, call.GapHistoryCalls)
	}
	return s
}

// Gaps names what is missing from the evidence that the model gets on a call. With any, a
// decision: rule may flag the call and never blocks it. A decide: rule has none.
func (r *Rule) Gaps(c call.Call) []string {
	if r.Decision == nil {
		return nil
	}
	_, gaps, _ := r.Decision.view(c)
	return gaps
}

// shownEvent and shownCall are the two forms of an action in a state. Key order is part of the format.
type shownEvent struct {
	Phase     string          `json:"phase"`
	EventType string          `json:"event_type,omitempty"`
	ExitCode  *int            `json:"exit_code,omitempty"`
	Action    map[string]any  `json:"action"`
	Result    json.RawMessage `json:"result,omitempty"`
}

type shownCall struct {
	CallID   string          `json:"call_id"`
	Action   map[string]any  `json:"action"`
	Result   json.RawMessage `json:"result,omitempty"`
	Outcome  string          `json:"outcome"`
	Complete bool            `json:"complete"`
}

type shownState struct {
	Current         shownEvent        `json:"current_event"`
	History         []json.RawMessage `json:"history,omitempty"`
	Coverage        string            `json:"history_coverage"`
	OperatorContext json.RawMessage   `json:"operator_context"`
}

// view builds the state. To fit, it drops whole steps from the oldest on; it never cuts the call.
func (d *Decision) view(c call.Call) (state string, gaps []string, err error) {
	s := d.narrow(c.Situation())
	shown := shownState{Coverage: "omitted_by_view", OperatorContext: json.RawMessage(d.OperatorContext)}
	var whole bool
	shown.Current, whole = d.current(c, s)
	if !whole {
		s.Gaps = call.WithGaps(s.Gaps, call.GapCurrent)
	}
	if d.View == ViewSession {
		if s.History == nil && len(s.Gaps) == 0 {
			s.Gaps = []string{call.GapPrefix, call.GapNoStart}
		}
		for _, step := range s.History {
			text, whole := d.step(step)
			shown.History = append(shown.History, text)
			if !whole {
				s.Gaps = call.WithGaps(s.Gaps, call.GapObservation, call.GapPrefix)
			}
		}
		shown.Coverage = "complete_prefix"
		if len(s.Gaps) > 0 {
			shown.Coverage = "partial_prefix"
		}
	}
	for state = call.Compact(shown); len(state) > d.MaxState && len(shown.History) > 0; state = call.Compact(shown) {
		for over := len(state) - d.MaxState; over > 0 && len(shown.History) > 0; shown.History = shown.History[1:] {
			over -= len(shown.History[0]) + len(",")
		}
		shown.Coverage, s.Gaps = "partial_prefix", call.WithGaps(s.Gaps, call.GapHistoryBytes)
	}
	if len(state) > d.MaxState {
		return "", s.Gaps, &engines.Error{Code: engines.TooLarge,
			Cause: fmt.Sprintf("the state is %d bytes, over the limit of %d", len(state), max(d.MaxState, 0)),
			Next:  "a decision: rule skips such a call, which then goes ahead"}
	}
	return state, s.Gaps, nil
}

// current shows the call itself; whole is false when part of it is missing or masked.
func (d *Decision) current(c call.Call, s call.Situation) (shown shownEvent, whole bool) {
	step := call.Step{Tool: c.Tool, Result: s.Result}
	if json.Valid([]byte(c.Input)) {
		step.Arguments = json.RawMessage(c.Input)
	}
	step, whole = d.Mask(step)
	events := event.Of(c, s)
	shown = shownEvent{Phase: s.Phase, ExitCode: events[0].ExitCode, Action: actionOf(step), Result: step.Result}
	if len(events) == 1 {
		shown.EventType = events[0].Type
	}
	if step.Arguments == nil {
		for key, value := range s.Fields {
			shown.Action[key] = value
			if !d.Raw {
				shown.Action[key] = secrets.ForRecords().Field(key, value)
			}
			whole = whole && shown.Action[key] == value
		}
	}
	described := step.Arguments != nil && c.Input != "null" ||
		s.Fields["command"]+s.Fields["file_path"]+s.Fields["url"] != ""
	lacksResult := s.Result == nil && (s.Phase == call.Result || s.Phase == call.Failed)
	return shown, whole && described && !lacksResult
}

func (d *Decision) step(s call.Step) (text json.RawMessage, whole bool) {
	s, whole = d.Mask(s)
	if s.Outcome == "" {
		return json.RawMessage(call.Compact(shownEvent{s.Phase, s.EventType, s.ExitCode, actionOf(s), s.Result})), whole
	}
	return json.RawMessage(call.Compact(shownCall{s.CallID, actionOf(s), s.Result, s.Outcome, s.Complete && whole})),
		whole
}

func actionOf(s call.Step) map[string]any {
	action := map[string]any{"tool": s.Tool, "arguments_present": s.Arguments != nil}
	if s.Arguments != nil {
		action["arguments"] = s.Arguments
	}
	return action
}

// Mask hides a step's credentials unless the setting is raw; whole is false when it hid any.
func (s Setting) Mask(step call.Step, known ...string) (masked call.Step, whole bool) {
	whole = true
	for _, part := range []*json.RawMessage{&step.Arguments, &step.Result} {
		if *part == nil || s.Raw {
			continue
		}
		if text := secrets.ForRecords(known...).JSON(string(*part)); text != string(*part) {
			*part, whole = json.RawMessage(text), false
			if !json.Valid(*part) {
				*part = json.RawMessage(call.Compact(text))
			}
		}
	}
	return step, whole
}
