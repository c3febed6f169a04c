package decidelog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/call"
)

func TestALongResultAndHistoryAreCutToFitTheLine(t *testing.T) {
	text := func(n int) json.RawMessage { return json.RawMessage(`"` + strings.Repeat("x", n) + `"`) }
	history := append(slices.Repeat([]call.Step{{Tool: "Read", Result: text(700), Outcome: "result"}}, 60),
		call.Step{Tool: "Last"})
	var d Decision
	d.SetCall(call.New("Bash", nil, "").In(call.Situation{Phase: "result", Result: text(1 << 20), History: history}))
	read, err := ParseDecision(d.encode())
	c, _, cut := read.Call()
	s := c.Situation()
	if err != nil || read.Truncated || !cut || s.Phase != "result" || s.Result == nil || len(s.History) != 3 ||
		s.History[2].Tool != "Last" || !slices.Contains(s.Gaps, call.GapHistoryBytes) {
		t.Errorf("cut %v, %v: %s", cut, err, c.Context)
	}
}
