package rule

import (
	"math/bits"
	"slices"

	"example.com/intutic/gatecore/call"
)

// Window is how many earlier calls the rule is shown.
func (r *Rule) Window() int {
	if r.Decision == nil {
		return 0
	}
	return r.Decision.MaxHistory
}

// Capture is a call in a situation, with just what the rule's view uses of it. ok is false when
// the rule does not judge it, or needs no more than the bare call.
func (r *Rule) Capture(c call.Call, s call.Situation) (captured call.Call, ok bool) {
	if r.Decision == nil || !r.Takes(c.In(call.Situation{Phase: s.Phase, Result: s.Result})) {
		return c, false
	}
	s.Gaps = slices.Clone(s.Gaps)
	s = r.Decision.narrow(s)
	// Steps that no state has room for are not worth keeping. The room is rounded up, so that
	// rewording the rule leaves its cases as they are.
	room := 1 << bits.Len(uint(max(r.Decision.MaxState, 1)-1))
	for i, step := range slices.Backward(s.History) {
		room -= len(step.Arguments) + len(step.Result)
		if room < 0 {
			s.History, s.Gaps = s.History[i+1:], call.WithGaps(s.Gaps, call.GapHistoryBytes)
			break
		}
	}
	c = c.In(s)
	return c, c.Context != ""
}

// Fits reports whether a call was kept with the history that the rule is shown, no more and no
// less. One occurrence may be stored several times over, for rules with different views.
func (r *Rule) Fits(c call.Call) bool {
	s := c.Situation()
	if r.Window() == 0 {
		return s.History == nil
	}
	cutShorter := slices.Contains(s.Gaps, call.GapHistoryCalls) && !slices.Contains(s.Gaps, call.GapHistoryBytes) &&
		len(s.History) < r.Window()
	return s.History != nil && len(s.History) <= r.Window() && !cutShorter
}
