package decidelog_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/log/decidelog"
)

func TestALogGoesThirtyDaysAfterItsDayEnds(t *testing.T) {
	h := home.Home{Dir: filepath.Join(t.TempDir(), "odd[name")}
	kept := map[string]bool{
		"logs/decide-2026-01-01.jsonl":                 false,
		"logs/decide-state-2026-01-01.jsonl":           false,
		"events/hook-events-2026-01-01_0a1b2c3d.jsonl": false,
		"logs/decide-2026-01-02.jsonl":                 true,
		"logs/decide-2026-01-01-copy.jsonl":            true,
		"logs/decide-upload.cursor":                    true,
		"events/hook-events.jsonl":                     true,
	}
	for name := range kept {
		must(t, home.Append(filepath.Join(h.Dir, name), []byte("\n")))
	}
	due := time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
	for i, now := range []time.Time{due.Add(-time.Second), due} {
		if n, err := decidelog.Prune(h, "", now); n != 3*i || err != nil {
			t.Errorf("at %v, %d were deleted: %v", now, n, err)
		}
	}
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(h.Dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLogsArePrivateAndTheStateLogStandsApart(t *testing.T) {
	h := home.Home{Dir: t.TempDir(), Getenv: func(string) string { return "the-engine-key" }}
	must(t, decidelog.Write(h, decision(t, "ls", 1)))
	must(t, decidelog.WriteState(h, twoQuestions(t), "PGPASSWORD=hunter2 the-engine-key", time.Unix(0, 0)))
	must(t, decidelog.WriteEvents(h, "", []decidelog.Event{{Event: decidelog.ToolAllowed}}))
	states := filepath.Join(h.LogDir(), "decide-state-1970-01-01.jsonl")
	if text, _ := os.ReadFile(states); !strings.Contains(string(text), `"state":"PGPASSWORD=hunter2 [REDACTED]"`) ||
		len(decidelog.Files(h)) != 1 {
		t.Errorf("the state log has %s, and the decide logs are %v", text, decidelog.Files(h))
	}
	for _, path := range []string{h.LogDir(), states, decidelog.Files(h)[0], decidelog.EventFiles(h, "")[0]} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is %v", path, info.Mode())
		}
	}
}

func TestAFullEventLogIsSetAsideAndStillListed(t *testing.T) {
	h, workspace := home.Home{Dir: t.TempDir()}, t.TempDir()
	write := func() {
		must(t, decidelog.WriteEvents(h, workspace, []decidelog.Event{{Event: decidelog.ToolAllowed}}))
	}
	write()
	must(t, os.Truncate(decidelog.EventFiles(h, workspace)[0], 16<<20))
	write()
	write()
	if files := decidelog.EventFiles(h, workspace); len(files) != 2 {
		t.Errorf("the logs are %v", files)
	}
}

func TestAnEventNamesItsDecideRule(t *testing.T) {
	for reason, ref := range map[string]string{
		"Rule x (a [decide.b] title) refused [decide.local:a.md#x]": "local:a.md#x",
		"No force [sop.force]": "",
		"cut [decide.local":    "",
		"":                     "",
	} {
		if got := (decidelog.Event{Reason: reason}).Ref(); got != ref {
			t.Errorf("%q names %q", reason, got)
		}
	}
}
