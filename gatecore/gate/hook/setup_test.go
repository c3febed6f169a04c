package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
)

// machine is a home with one pinned rule. Its engine refuses "prod" and is unsure of "maybe".
type machine struct {
	home.Home
	workspace string
	engine    *fakeengine.Server
}

func newMachine(t testing.TB, rollout string, tools ...string) machine {
	t.Helper()
	m := machine{home.Home{Dir: t.TempDir()}, t.TempDir(), fakeengine.Start(fakeengine.Keywords)}
	t.Cleanup(m.engine.Close)
	m.useEngine(t, m.engine.URL)
	names, _ := json.Marshal(tools)
	write(t, filepath.Join(m.workspace, ".intutic/sops/live.md"), `---
decide: {"id":"live","on":"tool_call","tools":`+string(names)+
		`,"questions":{"live":{"type":"yes_no","ask":"Does this touch the live system?"}},"when":"live","rollout":"`+
		rollout+`"}
---
# Live system
`)
	w, err := sop.Load(m.workspace)
	check(t, err)
	_, err = pin.Write(m.Home, w.Files[0].Entries[0].Rule.Hash,
		pin.Pin{ModelDigest: "id:fake", EvalRunID: "test", Source: "local"})
	check(t, err)
	_, err = snapshot.Install(m.Home, w)
	check(t, err)
	return m
}

func (m machine) useEngine(t testing.TB, url string) {
	t.Helper()
	_, err := m.Configure(engines.Settings{URL: url, Model: "fake"})
	check(t, err)
}

// events reads the gate's event log.
func (m machine) events(t testing.TB) (events []decidelog.Event) {
	t.Helper()
	for _, path := range decidelog.EventFiles(m.Home, m.workspace) {
		for line := range strings.Lines(read(t, path)) {
			var e decidelog.Event
			check(t, json.Unmarshal([]byte(line), &e))
			events = append(events, e)
		}
	}
	return events
}

func find(t testing.TB, id string) harness.Harness {
	t.Helper()
	h, err := harness.Find(id)
	check(t, err)
	return h
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, home.WriteFile(path, []byte(text), 0o700))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate points every harness's settings into a user's home made for the test.
func isolate(t *testing.T, user string) {
	t.Setenv("HOME", user)
	for _, variable := range harness.Variables() {
		t.Setenv(variable, "")
	}
}
