package session

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/intutic/gatecore/call"
)

// play runs callbacks: start, resume, end, or a sign and a call's id. + proposes it, = gives its
// result, ! its failure, x refuses it, ~ proposes other arguments, & backgrounds it, ? lacks a part.
func play(h *History, script string) (s call.Situation) {
	for word := range strings.FieldsSeq(script) {
		step := call.Step{CallID: word[1:], Tool: "Bash", Arguments: json.RawMessage(`{}`), Complete: word[0] != '?'}
		phase := call.Pre
		switch word[0] {
		case 's', 'r':
			h.Start(word == "start")
			continue
		case 'e':
			h.End()
			continue
		case 'x':
			h.Refuse(step.CallID)
			continue
		case '=':
			phase, step.Result = call.Result, json.RawMessage(`"ok"`)
		case '!':
			phase = call.Failed
		case '~':
			step.Arguments = json.RawMessage(`{"a":1}`)
		case '&':
			step.Arguments = json.RawMessage(`{"run_in_background":true}`)
		}
		s = h.Observe(phase, step, 3, MaxBytes)
	}
	return s
}

func TestAHistoryIsCompleteOnlyWhenAllOfItWasSeen(t *testing.T) {
	for script, want := range map[string]string{
		"start +1 =1 +2 x2 +3":          "",
		"start +1 +1 =1 =1 resume +2":   "",
		"+1 =1 +2":                      "session_start_unobserved",
		"resume +1":                     "session_start_unobserved",
		"+1 =1 start +2":                "repeated_session_start session_start_unobserved",
		"start end +1":                  "session_ended",
		"start +1 +2":                   "concurrent_actions overlapping_or_unresolved_calls",
		"start +1 +2 =1 =2 +3":          "overlapping_or_unresolved_calls",
		"start =1 +2":                   "unpaired_call_outcome",
		"start +1 =1 !1 +2":             "conflicting_call_outcome",
		"start +1 x1 =1 +2":             "outcome_after_deny_request",
		"start +1 ~1":                   "changed_call_input",
		"start +1 =1 +1":                "reused_call_identity",
		"start &1":                      "capture_gap",
		"start +":                       "missing_call_identity_or_input",
		"start ?1 =1 +2":                "incomplete_observation",
		"start +1 =1 +2 =2 +3 =3 +4":    "history_evicted",
		"start +1 =1 +2 =2 +3 =3 +4 =4": "history_evicted",
	} {
		gaps := strings.Join(play(&History{}, script).Gaps, " ")
		if got := strings.Join(strings.Fields(strings.Replace(gaps, call.GapPrefix, "", 1)), " "); got != want ||
			(got == gaps) != (want == "") {
			t.Errorf("%s: got %q, want %q and the summary", script, gaps, want)
		}
	}
}

func TestACallIsInItsOwnHistoryOnlyAfterItRan(t *testing.T) {
	h := &History{}
	if before, after := play(h, "start +1 =1 +2"), play(h, "=2"); len(before.History) != 1 || len(after.History) != 2 {
		t.Errorf("%d calls before, and %d after", len(before.History), len(after.History))
	}
}

func TestAnyCallbackDuringInferenceSpoilsTheSnapshot(t *testing.T) {
	for script, want := range map[string]Freshness{"": Fresh, "+2": Stale, "resume": Stale, "=1": Unconfirmed} {
		h := &History{}
		play(h, "start +1")
		then := *h
		play(h, script)
		if h.Since(then, "1") != want {
			t.Errorf("after %q: got %v, want %v", script, h.Since(then, "1"), want)
		}
		twin := &History{}
		play(twin, "start +1")
		if twin.Since(then, "1") != Unconfirmed {
			t.Error("a history that was evicted and begun again passes for the old one")
		}
	}
}

func TestWholeCallsAreDroppedOldestFirst(t *testing.T) {
	big := json.RawMessage(strings.Repeat("1", 400))
	kept, evicted := Fit([]call.Step{{CallID: "a"}, {CallID: "b", Result: big}, {CallID: "c", Result: big}}, 9, 1024)
	if !evicted || len(kept) != 2 || kept[0].CallID != "b" {
		t.Errorf("kept %d, evicted %v", len(kept), evicted)
	}
}
