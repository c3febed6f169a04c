package gate_test

import (
	"strings"
	"testing"
	"time"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/rule"
)

func toolCall(tool, key, value string) gate.Request {
	return gate.Request{
		Call:    call.New(tool, canon.Object{}.With(key, value), "/repo"),
		Harness: "test",
		CanAsk:  true,
		Budget:  time.Minute,
	}
}

func bash(command string) gate.Request { return toolCall("Bash", "command", command) }

func decide(t *testing.T, g *testgate.Gate, req gate.Request) gate.Decision {
	t.Helper()
	opened, err := gate.Open(g.Home)
	g.Must(err)
	return opened.Decide(t.Context(), req)
}

// enforcing is a gate whose rules are all pinned.
func enforcing(t *testing.T, front ...string) *testgate.Gate {
	g := testgate.New(t)
	g.PinAll(g.Install(front...))
	return g
}

func want(t *testing.T, d gate.Decision, outcome rule.Outcome, code string, mentions ...string) {
	t.Helper()
	if d.Outcome != outcome || d.Code != code {
		t.Errorf("got %+v, want %s %s", d, outcome, code)
	}
	for _, words := range mentions {
		if !strings.Contains(d.Cited(), words) {
			t.Errorf("the reason %q lacks %q", d.Cited(), words)
		}
	}
}

func last(g *testgate.Gate) decidelog.Decision {
	all := g.Decisions()
	return all[len(all)-1]
}

func wantEvents(t *testing.T, g *testgate.Gate, names string) {
	t.Helper()
	var got []string
	for _, e := range g.Events() {
		got = append(got, strings.TrimPrefix(e.Event, "tool_"))
	}
	if strings.Join(got, " ") != names {
		t.Errorf("the events are %q, want %q", got, names)
	}
}
