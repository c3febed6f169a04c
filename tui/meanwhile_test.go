package tui_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/labeling"
	"example.com/intutic/tui"

	"example.com/intutic/tui/session"
)

// rows is a file of calls, each with more fields if there are any.
func rows(more string, calls ...call.Call) (text string) {
	for _, c := range calls {
		text += fmt.Sprintf(`{"tool":"Bash","toolInput":%s%s}`+"\n", c.Input, more)
	}
	return text
}

// stall keeps the model from answering until release is called.
func (w *world) stall() (release func()) {
	released := make(chan struct{})
	w.Engine.SetScript(func(p fakeengine.Prompt) float64 {
		<-released
		return fakeengine.Keywords(p)
	})
	release = sync.OnceFunc(func() { close(released) })
	w.t.Cleanup(release)
	return release
}

func TestLabelsLandOnTheirCallsWhileOthersImportAndScore(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 24, "ls")
	s := w.studio().follow()
	var others sync.WaitGroup
	var failures [2]error
	process := func(i int, round func(scorer *score.Scorer, n int) error) {
		p, err := evalrun.OpenProject(w.Home, w.Root, "grace")
		must(t, err)
		t.Cleanup(func() { p.Close() })
		scorer, err := p.Open(leak)
		must(t, err)
		others.Go(func() {
			for n := 0; n < 8 && failures[i] == nil; n++ {
				failures[i] = round(scorer, n)
			}
		})
	}
	process(0, func(scorer *score.Scorer, n int) error {
		path := filepath.Join(w.Root, fmt.Sprint(n, ".jsonl"))
		written := os.WriteFile(path, []byte(rows("", numbered(explore, 10, fmt.Sprint("maybe ", n))...)), 0o600)
		_, err := importer(scorer.Book).Import(t.Context(), []string{path})
		return errors.Join(written, err)
	})
	process(1, func(scorer *score.Scorer, _ int) error {
		d, err := evalrun.OpenDesk(scorer, scorer.Model(t.Context()), labeling.All)
		if err != nil {
			return err
		}
		return scorer.Score(t.Context(), d.Model.Identity, d.Unscored(), nil)
	})
	want := map[string]labeling.Label{}
	for n := range 24 {
		// The reviewer reads a call, the desk reloads beneath them, and only then do they label it.
		read := s.Item(s.Place.Call).Input
		label := []labeling.Label{labeling.Allow, labeling.Refuse}[n%2]
		loads := s.Loads
		s.send(key("ctrl+r"))
		s.until("a reload", func() bool { return n%3 == 0 || s.Loads > loads })
		s.send(key(string(label[:1])))
		want[read] = label
	}
	others.Wait()
	must(t, errors.Join(failures[:]...))
	s.until("the imported calls", func() bool { return len(s.Desk.Items) == 104 })
	s.press("").sees("80 left").lacks("Not saved")
	equal(t, "distinct calls labelled", len(want), 24)
	w.as("ada", func(_ *score.Scorer, items []labeling.Item) {
		for _, item := range items {
			equal(t, "the label of "+item.Input, item.Label, want[item.Input])
		}
	})
}

func TestALabelTypedRightAfterUndoCorrectsTheCallThatWasUndone(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 1, "maybe", "ls")
	w.studio().write("aur").sees("R maybe", "▸ ls", "1 left")
}

func TestKeysTypedRightAfterWritingActOnTheWrittenCase(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(explore, 1, "ls").studio().press("w").write("pwd")
	s.send(key("enter"))
	s.write("a").sees("A pwd", "▸ ls")
}

func TestTheCursorStaysOnACallThatALabelledTwinReplaces(t *testing.T) {
	t.Parallel()
	w, calls := newWorld(t), numbered(explore, 4, "ls")
	w.importText("calls.jsonl", rows("", calls...))
	s := w.studio()
	before := s.Item(s.Place.Call).Call
	command, _ := before.Command()
	w.importText("twin.jsonl", rows(`,"label":"allow"`, bash(command+" 2>&1")))
	w.traffic(explore, 1, "maybe")
	after := s.press("ctrl+r").Item(s.Place.Call)
	equal(t, "the call's group", after.Twin, before.Twin)
	equal(t, "a twin stands for it", after.ID != before.ID, true)
}

func TestAForgottenCallLeavesTheSelection(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(explore, 1, "ls").studio()
	s.press("space k X enter esc n").sees("there is no call under the cursor").lacks("selected")
}

func TestAWindowTooSmallToShowTheCallLabelsNothing(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(explore, 1, "ls").studio()
	s.resize(40, 10)
	s.press("a").resize(80, 24)
	s.sees("1 left")
}

func TestASearchedCallIsNoRandomSampleForHavingBeenSkipped(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(fresh, 1, "ls", "dump prod").studio().press("f /").write("prod").
		press("enter s esc tab down enter").sees("» dump prod")
	id := s.Place.Call
	equal(t, "its origin", s.press("r").Item(id).Origin, labeling.Searched)
}

func TestADialogThatATaskBringsWaitsForTheOneBeingTypedIn(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(explore, 1, "ls").studio().press("n")
	s.Work.Do(func(context.Context) session.Then { return func() { s.Failed("Later", errors.New("a cause")) } })
	s.press("").write("a query").press("enter").sees("a cause").press("esc").sees("“a query”")
}

func TestACallThatIsHeldBackWhileScoringRunsIsNotScored(t *testing.T) {
	t.Parallel()
	w, calls := newWorld(t), numbered(explore, 12, "ls")
	w.Configure(engines.Settings{Parallel: 1.0})
	w.importText("calls.jsonl", rows("", calls...))
	release := w.stall()
	s := open(t, w.Home, w.Root, tui.Options{Rule: leak})
	s.awaits("0/12")
	last := s.Desk.Items[11]
	w.importText("fresh.jsonl", rows(`,"label":"allow","pool":"fresh"`, last.Call.Call))
	s.send(key("ctrl+r"))
	s.until("the reload", func() bool { return s.Item(last.ID).Fresh })
	release()
	equal(t, "calls left to score", s.press("").Figures().Unscored, 0)
	_, held := w.tally()
	equal(t, "fresh calls", held.Calls, 1)
}

func TestClosingSavesTheLabelsAndDoesNotWaitForAJobThatIsStuck(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 3, "ls")
	s := w.studio()
	s.Work.Do(func(context.Context) session.Then {
		<-t.Context().Done()
		return nil
	})
	s.send(key(strings.Repeat("a", 3)))
	s.Work.Close()
	got, _ := w.tally()
	equal(t, "labels", got.Allow, 3)
}

func TestASlowEngineThatFailsLateDoesNotUnseatTheOneThatReplacedIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 1, "ls")
	hung, fail := context.WithCancel(t.Context())
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-hung.Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer slow.Close()
	defer fail()
	w.Configure(engines.Settings{URL: slow.URL})
	s := open(t, w.Home, w.Root, tui.Options{Rule: leak})
	s.awaits("M sets up the engine")
	w.Configure(engines.Settings{URL: w.Engine.URL})
	s.send(key("ctrl+r"))
	s.until("the new engine", func() bool { return s.Desk.Model.Err == nil })
	fail()
	s.press("").lacks("offline")
}

func TestACombinerThatWasNeverShownIsNotRegistered(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Install(twoQuestions)
	s := w.labelled().studio().press("2 c enter")
	s.send(key("3"))
	s.lacks("combiner replaces").send(key("enter"))
	equal(t, "the registered combiner", s.press("").Desk.Registration.Combiner, nil)
}
