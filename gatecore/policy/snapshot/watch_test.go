package snapshot

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/sop"
)

// followed is a workspace with one SOP and a running Watcher, on a clock of its own.
type followed struct {
	Watcher
	t    *testing.T
	file string
	// told carries what the Watcher reports, and ended what Run returns.
	told  chan string
	ended chan error
}

func follow(t *testing.T, test func(*followed)) {
	synctest.Test(t, func(t *testing.T) {
		f := &followed{t: t, told: make(chan string, 100), ended: make(chan error, 1)}
		f.Watcher = Watcher{Home: home.Home{Dir: t.TempDir()}, Root: t.TempDir(),
			Compiled: func(*sop.Workspace, Policy) { f.told <- "compiled" },
			Pruned:   func(int) { f.told <- "pruned" },
			Trouble:  func(error) { f.told <- "trouble" },
		}
		f.file = (&sop.Workspace{Root: f.Root}).Abs("a.md")
		f.save("---\ndeny_tools: Task\n---")
		f.must(decidelog.Write(f.Home, decidelog.Decision{Head: decidelog.Head{At: "1999-01-01T00:00:00.000Z"}}))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() { f.ended <- f.Run(ctx) }()
		time.Sleep(pollEvery / 2) // from here on, the test acts between two polls
		f.after(3, "compiled pruned", "Task")
		test(f)
	})
}

func (f *followed) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *followed) save(text string) { f.must(home.WriteFile(f.file, []byte(text), 0o644)) }

// after lets some polls pass, and checks what was reported and which tool the gate denies.
func (f *followed) after(polls time.Duration, reports, denied string) {
	f.t.Helper()
	time.Sleep(polls * pollEvery)
	var told []string
	for len(f.told) > 0 {
		told = append(told, <-f.told)
	}
	s, err := Read(f.Home.SnapshotFile())
	f.must(err)
	if _, lines := s.For(denied); len(lines) != 1 || strings.Join(told, " ") != reports {
		f.t.Errorf("was told %q, and %s has the lines %+v", told, denied, lines)
	}
}

func TestAnEditIsCompiledOnce(t *testing.T) {
	follow(t, func(f *followed) {
		f.save("---\ndeny_tools: Skill\n---")
		f.after(10, "compiled", "Skill")
	})
}

func TestRulesDoNotLapseWhileAnEditorSaves(t *testing.T) {
	follow(t, func(f *followed) {
		f.save("")
		f.after(1, "", "Task")
		f.save("---\ndeny_tools: Task\n---")
		f.after(3, "", "Task")
	})
}

func TestADamagedSnapshotIsWrittenAgain(t *testing.T) {
	follow(t, func(f *followed) {
		f.must(home.WriteFile(f.Home.SnapshotFile(), []byte("x"), 0o600))
		f.after(2, "compiled", "Task")
	})
}

func TestAWorkspaceThatIsGoneIsReportedOnceAndKeepsItsRules(t *testing.T) {
	follow(t, func(f *followed) {
		f.must(os.RemoveAll(f.Root))
		f.after(5, "trouble", "Task")
	})
}

func TestTheWatchOutlastsAnotherWorkspaceAndEndsWhenItsOwnIsTakenAway(t *testing.T) {
	follow(t, func(f *followed) {
		_, err := Install(f.Home, &sop.Workspace{Root: f.t.TempDir()})
		f.must(err)
		time.Sleep(3 * pollEvery)
		held, err := ReadAll(f.Home)
		if len(f.ended) > 0 || len(held) != 2 || err != nil {
			f.t.Fatalf("the gate has %d workspaces: %v", len(held), err)
		}
		f.must(Drop(f.Home, held.Of(f.Root)))
		if err := <-f.ended; err == nil || !strings.Contains(err.Error(), "no longer followed") {
			f.t.Errorf("got %v", err)
		}
	})
}
