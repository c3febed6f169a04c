package snapshot_test

import (
	"os"
	"strings"
	"testing"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/rule"
)

func TestStatusSaysWhetherTheGateReallyEnforces(t *testing.T) {
	g := testgate.New(t)
	var w *sop.Workspace
	want := func(digest, why, cause string) {
		t.Helper()
		if s := snapshot.StatusOf(g.Home.In(g.Root), w.Rules()[0], digest); s.Why != why || s.Enforces != (why == "") ||
			!strings.Contains(s.Cause, cause) {
			t.Errorf("got %+v, want %q and %q", s, why, cause)
		}
	}
	w = g.Write("data.md", export)
	want(testgate.Digest, snapshot.WhyNotInstalled, "does not have")
	w = g.Install(export)
	want(testgate.Digest, snapshot.WhyNoPins, "no pin")
	g.PinAll(w)
	want(testgate.Digest, "", "enforces on this model")
	want("id:other", snapshot.WhyNotEvaluated, "another model")
	want("", "", "does not answer")

	g.Must(home.WriteJSON(g.Home.Evals(w.Rules()[0].Rule.Hash, "runs", testgate.RunID+".json"),
		map[string]string{"adapter": "systemone"}))
	want(testgate.Digest, "", "stale")
	g.Must(g.Home.SetDisabled(true))
	want(testgate.Digest, snapshot.WhyDisabled, "disabled")
	g.Must(g.Home.SetDisabled(false))

	w = g.Write("data.md", testgate.Rule("export", rule.Shadow))
	want(testgate.Digest, "", "still enforces")
	w = g.Write("data.md", testgate.Rule("export", rule.Enforce, `"band":{"yes_at":0.9,"no_below":0.1}`))
	want(testgate.Digest, snapshot.WhyOutdated, "enforces an earlier version")

	var five []string
	for _, id := range strings.Fields("a b c d e") {
		five = append(five, testgate.Rule(id, rule.Enforce))
	}
	w = g.PinAll(g.Install(five...))
	want(testgate.Digest, snapshot.WhyCrowded, "name Bash")
	g.Must(home.WriteFile(g.Home.SnapshotFile(), nil, 0o600))
	want(testgate.Digest, snapshot.WhyDamaged, "refuse every call")
}

func TestRefreshingKeepsToTheGatesOwnWorkspace(t *testing.T) {
	g := testgate.New(t)
	g.Install("deny_tools: Task")
	g.Must(g.Home.RecordWorkspace(t.TempDir()))
	if isHeld, err := snapshot.Refresh(g.Home, g.Root); !isHeld || err != nil {
		t.Errorf("refreshed %t: %v", isHeld, err)
	}

	g.Must(os.Rename(g.Root, g.Root+".moved"))
	if _, err := snapshot.Refresh(g.Home, g.Root); err == nil || !strings.Contains(err.Error(), "is gone") {
		t.Errorf("got %v", err)
	}
	if s, err := snapshot.Read(g.Home.SnapshotFile()); err != nil || !s.Enforces() {
		t.Errorf("the rules were dropped: %v", err)
	}
}

func TestASwitchInstallsNoGateWhereThereWasNone(t *testing.T) {
	g := testgate.New(t)
	g.Write("data.md", "deny_tools: Task")
	g.Must(g.Home.RecordWorkspace(g.Root))
	g.Must(snapshot.Restamp(g.Home))
	if s := snapshot.Summarise(g.Home); s.Installed {
		t.Errorf("got %+v", s)
	}
}

func TestRulesOnBashCountTowardsCrowdingMonitor(t *testing.T) {
	g := testgate.New(t)
	rules := []string{strings.Replace(testgate.Rule("watch", rule.Enforce), "Bash", "Monitor", 1)}
	for _, id := range []string{"a", "b", "c", "d"} {
		rules = append(rules, testgate.Rule(id, rule.Enforce))
	}
	w := g.PinAll(g.Install(rules...))
	crowded := snapshot.Crowded(snapshot.Compile(g.Home, w).Records, testgate.Digest)
	if len(crowded) != 1 || crowded[0] != "Monitor" {
		t.Errorf("got %v", crowded)
	}
}
