package assess

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/call"
)

func TestOnlyAUniqueTopMatchOnWholeEvidenceDenies(t *testing.T) {
	tie := func(w http.ResponseWriter, _ fakeengine.Request) {
		io.WriteString(w, `{"model":"decider","answers":{"policy":{"type":"choice","choice":"bad",`+
			`"probabilities":{"bad":0.5,"fine":0.5,"unsure":0}}}}`)
	}
	for _, c := range []struct {
		script           fakeengine.ProviderScript
		command, reasons string
	}{
		{fakeengine.Answer("bad", 0.9), "x", "semantic_match semantic_policy_match"},
		{fakeengine.Answer("bad", 0.4), "x", "below_deny_threshold no_enforce_eligible_match"},
		{fakeengine.Answer("bad", 0.39), "x", "not_matched"},
		{fakeengine.Answer("fine", 0.99), "x", "not_matched"},
		{fakeengine.Answer("unsure", 0.4), "x", "abstained"},
		{tie, "x", "abstained"},
		{fakeengine.Answer("bad", 1), "TOKEN=hush x", "incomplete_evidence no_enforce_eligible_match"},
	} {
		m := newMachine(t, decision("a", "action", before))
		m.provider.SetScript(c.script)
		if denied := m.handle(bash("1", c.command)) != ""; denied != strings.HasPrefix(c.reasons, "semantic") {
			t.Errorf("%s: denied is %v", c.reasons, denied)
		}
		m.expect(c.reasons)
		if strings.Contains(m.provider.Take()[0].Body+m.records(), "hush") {
			t.Error("a credential left the hook")
		}
	}
}

func TestTwoRulesAreAskedAtOnceAndADenyCancelsTheRest(t *testing.T) {
	m := newMachine(t, decision("slow", "action", before), decision("quick", "action", before),
		decision("third", "action", before), decision("idle", "action", "false"))
	slowAsked := make(chan struct{})
	m.provider.SetScript(func(w http.ResponseWriter, r fakeengine.Request) {
		if r.Instructions == "slow" {
			close(slowAsked)
			fakeengine.Faults["late"](w, r)
			return
		}
		<-slowAsked
		fakeengine.Answer("bad", 1)(w, r)
	})
	if denier, asked := m.handle(bash("1", "x")), len(m.provider.Take()); denier != "quick" || asked != 2 {
		t.Errorf("%q denied, after %d requests", denier, asked)
	}
	m.expect("prior_semantic_deny semantic_match prior_semantic_deny not_selected semantic_policy_match")
}

func TestAMereFindingCancelsNothing(t *testing.T) {
	m := newMachine(t, decision("a", "action", before), decision("b", "action", before),
		decision("c", "action", before))
	m.provider.SetScript(fakeengine.Answer("bad", 0.5))
	m.handle(bash("1", "x"))
	m.expect(strings.Repeat("below_deny_threshold ", 3) + "no_enforce_eligible_match")
}

func TestADeterministicDenyAsksNoModel(t *testing.T) {
	m := newMachine(t, decision("a", "action", before),
		"id: seq\nversion: '1'\ntitle: T\nseverity: low\nenforce: true\n"+
			`sequence: {within_events: 5, steps: [{expr: event.command == "read"}, {expr: event.command == "send"}]}`)
	refused := bash("1", "read")
	refused.Refused = true
	if first, second := m.handle(refused), m.handle(bash("2", "send")); first != "" || second != "seq" ||
		len(m.provider.Take()) != 0 {
		t.Errorf("denied by %q, then by %q", first, second)
	}
	m.expect("deterministic_deny deterministic_deny enforce_rule_match")
}

func TestASelectorThatFailsSkipsItsRuleAlone(t *testing.T) {
	m := newMachine(t, decision("a", "action", "event.exit_code > 0"), decision("b", "action", before))
	m.handle(bash("1", "x"))
	m.expect("selector_error semantic_match semantic_policy_match")
}

func TestASessionThatMovesDuringInferenceIsNotDenied(t *testing.T) {
	m := newMachine(t, decision("a", "session", `event.command == "send"`))
	m.provider.SetScript(func(w http.ResponseWriter, r fakeengine.Request) {
		m.handle(bash("2", "ls"))
		fakeengine.Answer("bad", 1)(w, r)
	})
	m.handle(start())
	if m.handle(bash("1", "send")) != "" {
		t.Error("it was denied")
	}
	m.expect("not_selected stale_snapshot no_enforce_eligible_match")
}

func TestASessionIsCheckedAgainAfterItsRecordsAreDelivered(t *testing.T) {
	m := newMachine(t, decision("a", "session", `event.command == "send"`))
	other := *m
	var once sync.Once
	sink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		once.Do(func() { other.handle(bash("2", "ls")) })
	}))
	defer sink.Close()
	m.options.Output.Output, m.options.Output.URL = []string{"file", "http"}, sink.URL
	m.handle(start())
	if m.handle(bash("1", "send")) != "" {
		t.Error("it was denied")
	}
	m.expect("semantic_match not_selected fail_open")
}

func TestASubagentLeavesAGapInItsParentAndStaysOutOfItsHistory(t *testing.T) {
	m := newMachine(t, decision("a", "session", `event.command == "send"`))
	child := bash("1", "childs")
	child.Event.SubAgentID = "child"
	m.handle(start())
	m.handle(child)
	if m.handle(bash("2", "send")) != "" || !strings.Contains(m.records(), "capture_gap") ||
		strings.Contains(m.provider.Take()[0].State, "childs") {
		t.Error(m.records())
	}
}

func TestAResultIsNeverDenied(t *testing.T) {
	m := newMachine(t, decision("a", "action", "true"))
	after := bash("1", "x")
	after.Phase, after.Event.ToolResult = call.Result, `"out"`
	if m.handle(after) != "" {
		t.Error("it was denied")
	}
	m.expect("native_enforcement_ineligible")
}

func TestHooksAreInstalledOnlyWhereARuleCouldMatch(t *testing.T) {
	const expr = "id: e\nversion: '1'\ntitle: T\nseverity: low\nexpr: "
	for text, want := range map[string]Needs{
		decision("a", "action", before+` && event.command.contains("x")`): {},
		decision("a", "action", `event.tool_result != ""`):                {Post: true},
		decision("a", "session", before):                                  {true, true, true},
		decision("a", "session", before) + "\nenabled: false":             {},
		expr + `event.event_type == "session.start"`:                      {Start: true},
		expr + `event.source_type == "otel"`:                              {},
	} {
		m := newMachine(t, text)
		if in, err := Prepare(m.home, "", m.options); err != nil || in.Needs != want {
			t.Errorf("%s: got %+v, %v", text, in.Needs, err)
		}
	}
}
