// Package session keeps what each agent session has done so far, and knows when that record is
// incomplete. It is not public API.
package session

import (
	"bytes"
	"crypto/rand"
	"slices"

	"example.com/intutic/gatecore/call"
)

// MaxBytes is the most that one session's calls may take.
const MaxBytes = 1 << 20

// Outcomes of a call, beside the phases call.Result, call.Failed and call.Denied.
const (
	pending       = "pending"
	denyRequested = "deny_requested"
)

// Gaps that last for the rest of a session.
const (
	GapCapture     = "capture_gap"
	GapEvicted     = "history_evicted"
	gapRestarted   = "repeated_session_start"
	gapEnded       = "session_ended"
	GapNoIdentity  = "missing_call_identity_or_input"
	gapOverlap     = "overlapping_or_unresolved_calls"
	gapChanged     = "changed_call_input"
	gapReused      = "reused_call_identity"
	gapUnpaired    = "unpaired_call_outcome"
	gapConflicting = "conflicting_call_outcome"
	gapRanAnyway   = "outcome_after_deny_request"
)

// gapConcurrent lasts only while another call is pending.
const gapConcurrent = "concurrent_actions"

// History is one session as hooks reported it. The zero value is one that nothing is known of.
type History struct {
	// Generation tells this history from one that had the same key before an eviction.
	Generation string      `json:"generation"`
	Revision   int         `json:"revision"`
	Gaps       []string    `json:"gaps,omitempty"`
	Calls      []call.Step `json:"calls,omitempty"`
}

// touch counts a callback. A history that does not begin with a fresh start is never anchored.
func (h *History) touch(anchors bool) {
	h.Revision++
	if h.Revision > 1 {
		return
	}
	h.Generation = rand.Text()
	if !anchors {
		h.mark(call.GapNoStart)
	}
}

func (h *History) mark(gap string) { h.Gaps = call.WithGaps(h.Gaps, gap) }

// Start notes that the session began, or with fresh false that it was resumed.
func (h *History) Start(fresh bool) {
	h.touch(fresh)
	if fresh && h.Revision > 1 {
		h.mark(gapRestarted)
	}
}

// End notes that the session ended.
func (h *History) End() { h.Miss(gapEnded) }

// Miss notes a gap that only the caller can see.
func (h *History) Miss(gap string) {
	h.touch(false)
	h.mark(gap)
}

// Observe joins a call, or its outcome, to the history. It returns the history and the gaps that
// a rule sees it with. call.Complete says whether the caller has all of it.
func (h *History) Observe(phase string, step call.Step, maxCalls, maxBytes int) call.Situation {
	h.touch(false)
	if !step.Complete {
		h.mark(call.GapObservation)
	}
	if escapes(step) {
		h.mark(GapCapture)
	}
	switch i := h.find(step.CallID); {
	case step.CallID == "" || step.Arguments == nil && i < 0:
		h.mark(GapNoIdentity)
	case phase == call.Pre:
		h.propose(i, step)
	default:
		step.Outcome = phase
		h.settle(i, step)
	}
	var evicted bool
	h.Calls, evicted = Fit(h.Calls, maxCalls, maxBytes)
	if evicted {
		h.mark(GapEvicted)
	}

	s := call.Situation{Phase: phase, Gaps: h.Gaps, History: []call.Step{}}
	for _, earlier := range h.Calls {
		if earlier.CallID == step.CallID && phase == call.Pre {
			continue
		}
		s.History = append(s.History, earlier)
		if earlier.Outcome == pending {
			s.Gaps = call.WithGaps(s.Gaps, gapConcurrent)
		}
	}
	if len(s.Gaps) > 0 {
		s.Gaps = call.WithGaps(s.Gaps, call.GapPrefix)
	}
	return s
}

// escapes reports whether a call goes on acting where no hook of this session sees it.
func escapes(step call.Step) bool {
	background, _ := call.Call{Input: string(step.Arguments)}.Arguments().Get("run_in_background")
	return background == true || slices.Contains([]string{"Task", "Agent", "spawn_agent"}, step.Tool)
}

func (h *History) find(id string) int {
	return slices.IndexFunc(h.Calls, func(s call.Step) bool { return s.CallID == id })
}

func sameAction(a, b call.Step) bool {
	return a.Tool == b.Tool && bytes.Equal(a.Arguments, b.Arguments)
}

// propose adds a call that is about to run. The same proposal twice in a row is one.
func (h *History) propose(i int, step call.Step) {
	switch {
	case i < 0:
		if slices.ContainsFunc(h.Calls, func(s call.Step) bool { return s.Outcome == pending }) {
			h.mark(gapOverlap)
		}
		step.Outcome = pending
		h.Calls = append(h.Calls, step)
	case !sameAction(h.Calls[i], step):
		h.mark(gapChanged)
	case !h.awaits(step.CallID):
		h.mark(gapReused)
	}
}

func (h *History) settle(i int, step call.Step) {
	if i < 0 {
		h.mark(gapUnpaired)
		step.Complete = false
		h.Calls = append(h.Calls, step)
		return
	}
	known := &h.Calls[i]
	if step.Arguments != nil && !sameAction(*known, step) {
		h.mark(gapChanged)
	}
	switch known.Outcome {
	case pending:
	case denyRequested:
		if step.Outcome != call.Denied {
			h.mark(gapRanAnyway)
		}
	default:
		if known.Outcome != step.Outcome || !bytes.Equal(known.Result, step.Result) {
			h.mark(gapConflicting)
		}
		return
	}
	known.Outcome, known.Result, known.Complete = step.Outcome, step.Result, known.Complete && step.Complete
}

// awaits reports whether the call is the last one, and has no outcome yet.
func (h *History) awaits(id string) bool {
	last := len(h.Calls) - 1
	return last >= 0 && h.Calls[last].CallID == id && h.Calls[last].Outcome == pending
}

// Refuse settles a pending call that the hook refused, for which no outcome will come.
func (h *History) Refuse(id string) {
	if i := h.find(id); i >= 0 && h.Calls[i].Outcome == pending {
		h.touch(false)
		h.Calls[i].Outcome = denyRequested
	}
}

// Freshness says whether a history is still the one that a model was shown.
type Freshness int

// Unconfirmed means that the call is not known to be pending.
const (
	Unconfirmed Freshness = iota
	Stale
	Fresh
)

// Since compares the history with what it was when the call was proposed.
func (h *History) Since(then History, callID string) Freshness {
	switch i := h.find(callID); {
	case h.Generation != then.Generation || i < 0 || h.Calls[i].Outcome != pending:
		return Unconfirmed
	case h.Revision != then.Revision || !h.awaits(callID):
		return Stale
	}
	return Fresh
}

// stepBytes is about what a step takes beside its texts.
const stepBytes = 100

// Fit drops whole steps, the oldest first, until the rest are within both limits.
func Fit(steps []call.Step, maxCalls, maxBytes int) (kept []call.Step, evicted bool) {
	room := min(maxBytes, MaxBytes)
	for i, s := range slices.Backward(steps) {
		room -= stepBytes + len(s.CallID) + len(s.Tool) + len(s.Arguments) + len(s.Result)
		if room < 0 || len(steps)-i > maxCalls {
			return steps[i+1:], true
		}
	}
	return steps, false
}
