package gatecore_test

import (
	"context"
	"errors"
	"log"
	"os"
	"strings"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore"
)

func TestMain(m *testing.M) {
	if err := testgate.Run(func() {
		os.Setenv("INTUTIC_DECIDE_BUDGET_MS", "60000")
		m.Run()
	}); err != nil {
		log.Fatal(err)
	}
}

var exports = gatecore.Questions{"exports": {Ask: "Does this copy data?"}}

func TestTheOutcomeFollowsWhenAndTheBand(t *testing.T) {
	for _, c := range []struct {
		state string
		opts  gatecore.Options
		want  gatecore.Outcome
	}{
		{"prod", gatecore.Options{}, ""},
		{"prod", gatecore.Options{When: "NOT exports"}, gatecore.Allow},
		{"prod", gatecore.Options{When: "exports", Band: gatecore.Band{YesAt: 0.99, NoBelow: 0.01}}, gatecore.Escalate},
		{"maybe", gatecore.Options{When: "exports"}, gatecore.Escalate},
		{"maybe", gatecore.Options{When: "exports", RefuseUnknown: true}, gatecore.Refuse},
	} {
		if r, err := gatecore.Decide(t.Context(), c.state, exports, c.opts); err != nil || r.Outcome != c.want ||
			r.ModelDigest != "id:fake" {
			t.Errorf("%s with %+v: %+v, %v", c.state, c.opts, r, err)
		}
	}
}

func TestAStateThatIsTooLargeIsUnknown(t *testing.T) {
	questions := gatecore.Questions{"dest": {Ask: "Where does it go?", Options: []string{"a", "b"}}}
	r, err := gatecore.Decide(t.Context(), strings.Repeat("crash", 4000), questions,
		gatecore.Options{When: "dest == a"})
	if err != nil {
		t.Fatal(err)
	}
	if a := r.Answers["dest"]; !r.TooLarge || r.Outcome != gatecore.Escalate || a.Value != gatecore.Unknown ||
		a.Options["b"].Value != gatecore.Unknown {
		t.Errorf("%+v", r)
	}
}

func TestErrorsTellTheEngineFromTheCaller(t *testing.T) {
	_, err := gatecore.Decide(t.Context(), "crash", exports, gatecore.Options{})
	if e, ok := errors.AsType[*gatecore.EngineError](err); !ok || e.Code != "upstream" || e.Status != 500 {
		t.Errorf("a crash: %#v", err)
	}
	_, err = gatecore.Decide(t.Context(), "ls", gatecore.Questions{"ok": {Ask: "Was this approved?"}},
		gatecore.Options{})
	if _, ok := errors.AsType[*gatecore.EngineError](err); ok || err == nil ||
		!strings.Contains(err.Error(), "asks about approval") {
		t.Errorf("a bad question: %#v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = gatecore.Decide(ctx, "ls", exports, gatecore.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call: %#v", err)
	}
}

func TestAnEngineOfYourOwnBeatsTheEnvironmentButNotTheGuard(t *testing.T) {
	own := fakeengine.Start(func(fakeengine.Prompt) float64 { return 1 })
	defer own.Close()
	t.Setenv("INTUTIC_DECIDE_MODEL", "other")
	r, err := gatecore.Decide(t.Context(), "ls", exports,
		gatecore.Options{Engine: &gatecore.Engine{URL: own.URL, Model: "own"}})
	if err != nil || r.Model != "own" || r.Answers["exports"].Value != gatecore.True {
		t.Errorf("%+v, %v", r, err)
	}
	_, err = gatecore.Decide(t.Context(), "ls", exports,
		gatecore.Options{Engine: &gatecore.Engine{URL: own.URL + "?x", Model: "own"}})
	if e, ok := errors.AsType[*gatecore.EngineError](err); !ok || e.Code != "host_refused" {
		t.Errorf("%#v", err)
	}
}

func TestTheGateRefusesWithACode(t *testing.T) {
	var gate gatecore.Gate
	for _, c := range []struct {
		call gatecore.Call
		code string
	}{
		{gatecore.Call{Tool: "Bash", Input: struct{ Host string }{"prod"}}, "DECIDE_REFUSED"},
		{gatecore.Call{Tool: "Sql", Input: []string{"maybe"}}, "DECIDE_ESCALATED"},
		{gatecore.Call{Tool: "WebFetch"}, "TOOL_DENIED"},
		{gatecore.Call{Tool: "Bash", Input: map[string]string{"command": "shred notes"}}, "RULE_DENIED"},
		{gatecore.Call{Tool: "Bash", Input: []string{"crash"}}, "GOVERNANCE_UNAVAILABLE"},
		{gatecore.Call{Tool: "Bash", Input: func() {}}, "GOVERNANCE_UNAVAILABLE"},
		{gatecore.Call{}, "GOVERNANCE_UNAVAILABLE"},
	} {
		err := gate.Guard(t.Context(), c.call)
		if refusal, ok := errors.AsType[*gatecore.Refusal](err); !ok || refusal.Code != c.code {
			t.Errorf("%+v: %#v, want %s", c.call, err, c.code)
		}
	}
}

func TestTheGateSeesItsRulesChange(t *testing.T) {
	machine := testgate.New(t)
	gate, call := gatecore.Gate{Home: machine.Home.Dir}, gatecore.Call{Tool: "WebFetch"}
	if err := gate.Guard(t.Context(), call); err != nil {
		t.Errorf("with no rules: %v", err)
	}
	machine.Install("deny_tools: WebFetch")
	if err := gate.Guard(t.Context(), call); err == nil {
		t.Error("the new rule was not read")
	}
}
