package gate_test

import (
	"strings"
	"testing"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/rule"
)

const noForce = `hook_rule: {"id":"force","tools":["Bash"],"argContains":["push","--force"],` +
	`"argNotContains":["--force-with-lease"],"reason":"No force"}`

var refusedByTier = []struct{ front, command, code, mention string }{
	{"deny_tools: WebFetch, bash", "ls", gate.CodeToolDenied, "Data does not allow this tool"},
	{noForce, "git push --force", gate.CodeToolDenied, "No force [sop.force]"},
	{"sql_guard: refuse", `psql -h db app -c "drop table users"`, gate.CodeSQLGuard, "DROP TABLE on postgres://db/app"},
}

func TestATierRefusesBeforeTheEngineIsAsked(t *testing.T) {
	for _, c := range refusedByTier {
		g := enforcing(t, export, c.front)
		want(t, decide(t, g, bash(c.command)), rule.Refuse, c.code, c.mention)
		wantEvents(t, g, "blocked")
		if g.Engine.Asked.Load() > 0 || len(g.Decisions()) > 0 {
			t.Errorf("%s: the decide rule ran", c.front)
		}
	}
}

func TestATierOnlyReportsInAShadowSOPOrUnderSilentLogging(t *testing.T) {
	for _, c := range refusedByTier {
		shadow, silent := enforcing(t, c.front, "mode: shadow"), testgate.New(t)
		silent.Must(silent.Home.SetSilent(true))
		silent.Install(c.front)
		for _, g := range []*testgate.Gate{shadow, silent} {
			want(t, decide(t, g, bash(c.command)), rule.Allow, "")
			wantEvents(t, g, "would_block allowed")
		}
	}
}

func TestWhatATierLetsThroughGoesOnToTheModel(t *testing.T) {
	g := enforcing(t, export, noForce, "sql_guard: warn")
	want(t, decide(t, g, bash("git push --force-with-lease")), rule.Allow, "")
	want(t, decide(t, g, bash("dropdb -h prod app")), rule.Refuse, rule.CodeRefused)
	wantEvents(t, g, "allowed flagged blocked")
}

func TestALineThatDoesNotReadRefusesItsToolsEvenWhenDisabled(t *testing.T) {
	g := testgate.New(t)
	g.Must(g.Home.SetDisabled(true))
	g.Install(`decide: {"id":"half","on":"tool_call","tools":["Write"]}`, "mode: shadow")
	want(t, decide(t, g, toolCall("Write", "content", "x")), rule.Refuse, gate.CodeSnapshot,
		"Decide rule half (Data) does not read", "questions is required")
	want(t, decide(t, g, bash("ls")), rule.Allow, "")

	for _, nameless := range []string{"decide: {", `hook_rule: {"id":"x"}`} {
		g.Install(nameless)
		if d := decide(t, g, toolCall("mcp__any__tool", "x", "y")); d.Outcome != rule.Refuse {
			t.Errorf("%s: got %+v", nameless, d)
		}
	}
}

func TestTheGateDefendsItselfOnlyWhileSomethingEnforces(t *testing.T) {
	for front, outcome := range map[string]rule.Outcome{
		export:                               rule.Refuse,
		"deny_tools: Task":                   rule.Refuse,
		testgate.Rule("export", rule.Shadow): rule.Allow,
	} {
		g := enforcing(t, front)
		for _, path := range []string{
			g.Home.SnapshotFile(),
			g.Home.EngineFile(),
			g.Home.StoreFile(),
			g.Home.DisabledFile(),
			g.Home.Evals("hash", "pin.json"),
		} {
			if d := decide(t, g, toolCall("Write", "file_path", path)); d.Outcome != outcome ||
				outcome == rule.Refuse && d.Code != gate.CodeProtected {
				t.Errorf("%s under %s: got %+v", path, front, d)
			}
		}
		if d := decide(t, g, toolCall("Write", "content",
			strings.Repeat("x", call.MaxInputBytes))); d.Outcome != outcome ||
			outcome == rule.Refuse && d.Code != gate.CodeTooLarge {
			t.Errorf("a large call under %s: got %+v", front, d)
		}
	}
}

func TestTheModelIsShownMonitorAsBash(t *testing.T) {
	g := enforcing(t, export)
	want(t, decide(t, g, bash("dump prod")), rule.Refuse, rule.CodeRefused)
	asBash := last(g)
	want(t, decide(t, g, toolCall("Monitor", "command", "dump prod")), rule.Refuse, rule.CodeRefused)
	if d := last(g); d.Tool != "Monitor" || d.StateHash != asBash.StateHash {
		t.Errorf("logged %+v", d)
	}
}
