package rule

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/call"
)

func sessionRule(maxHistory int) *Rule {
	return NewDecision("r", Origin{},
		Decision{View: ViewSession, MaxHistory: maxHistory, Selects: func(call.Call) bool { return true },
			Options: map[string]string{"bad": "B", "unsure": "U"}, Match: "bad", Abstain: "unsure"}, Band{0.9, 0.6},
		Shadow)
}

// afterReads is a session in which earlier calls returned that many bytes each.
func afterReads(sizes ...int) (call.Call, call.Situation) {
	s := call.Situation{History: []call.Step{}}
	for i, size := range sizes {
		s.History = append(s.History,
			call.Step{CallID: string(rune('a' + i)), Tool: "Read", Arguments: json.RawMessage(`{}`),
				Result: json.RawMessage(`"` + strings.Repeat("x", size) + `"`), Outcome: "result", Complete: true})
	}
	return call.Call{Tool: "Bash", Input: `{"command":"ls"}`, Cwd: "/private"}, s
}

func TestTheSessionViewDropsWholeOldCallsAndSaysSo(t *testing.T) {
	for _, c := range []struct {
		sizes []int
		shown int
		gaps  []string
	}{
		{nil, 0, nil},
		{[]int{1, 1, 1}, 3, nil},
		{[]int{1, 1, 1, 1}, 3, []string{call.GapHistoryCalls}},
		{[]int{1, 9000, 9000}, 1, []string{call.GapHistoryBytes}},
		{[]int{1, 99000}, 0, []string{call.GapHistoryBytes}},
	} {
		r := sessionRule(3)
		one, s := afterReads(c.sizes...)
		state, err := r.State(one.In(s))
		if gaps := r.Gaps(one.In(s)); err != nil || strings.Count(state, "call_id") != c.shown ||
			!slices.Equal(gaps, c.gaps) ||
			strings.Contains(state, "complete_prefix") != (gaps == nil) || strings.Contains(state, "/private") {
			t.Errorf("%v: gaps %v, %v, in %.200s", c.sizes, gaps, err, state)
		}
		captured, _ := r.Capture(one, s)
		if again, _ := r.State(captured); again != state || !r.Fits(captured) ||
			len(captured.Context) > MaxStateBytes+1000 {
			t.Errorf("%v: what is stored, in %d bytes, is not what the model is shown", c.sizes, len(captured.Context))
		}
	}
}

func TestTheCallItselfIsNeverCut(t *testing.T) {
	_, err := sessionRule(3).State(call.Call{Tool: "Bash", Input: `"` + strings.Repeat("x", MaxStateBytes) + `"`})
	if engines.CodeOf(err) != engines.TooLarge {
		t.Errorf("got %v", err)
	}
}

func TestACallKeptForOneViewDoesNotFitAnother(t *testing.T) {
	one, s := afterReads(1, 1, 1)
	short, _ := sessionRule(1).Capture(one, s)
	long, _ := sessionRule(5).Capture(one, s)
	if sessionRule(5).Fits(short) || sessionRule(1).Fits(long) || sessionRule(1).Fits(one) {
		t.Error("a rule would be offered one occurrence twice")
	}
}

func TestAnAbstentionLetsTheCallGoAndAWeakMatchOnlyFlags(t *testing.T) {
	r := sessionRule(1)
	for p, want := range map[float64]Outcome{0.9: Refuse, 0.6: Escalate, 0.55: Allow, 0.5: Allow, 0.1: Allow} {
		readings := r.Read(map[string]engines.Answer{
			Policy: {PerOrder: []map[string]float64{{"bad": p, "unsure": 1 - p}}},
		})
		if got := r.Verdict(r.Value(readings, r.Bands(), nil)).Outcome; got != want {
			t.Errorf("at %v: got %s, want %s", p, got, want)
		}
	}
}
