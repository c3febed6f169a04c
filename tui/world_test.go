package tui_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/tui"
)

// world is a machine with the rule "leak" in shadow. Its model says yes to "prod", is unsure of
// "maybe", and says no to the rest.
type world struct {
	*testgate.Gate
	t testing.TB
}

const leak = "local:data.md#leak"

const explore, fresh = false, true

func newWorld(t testing.TB) *world {
	w := &world{testgate.New(t), t}
	w.Install(testgate.Rule("leak", "shadow"))
	return w
}

func bash(command string) call.Call {
	return call.New("Bash", canon.Object{}.With("command", command), "/repo")
}

// numbered makes n calls of one pool by numbering a command.
func numbered(pool bool, n int, command string) (calls []call.Call) {
	for i := 1; len(calls) < n; i++ {
		if c := bash(fmt.Sprint(command, " ", i)); twin.Of(c).HeldBack() == pool {
			calls = append(calls, c)
		}
	}
	return calls
}

func (w *world) decide(c call.Call) gate.Decision {
	g, err := gate.Open(w.Home)
	w.Must(err)
	return g.Decide(w.t.Context(), gate.Request{Call: c, Harness: "claude-code", CanAsk: true, Budget: time.Minute})
}

// traffic puts n calls like each command through the gate.
func (w *world) traffic(pool bool, n int, commands ...string) *world {
	for _, command := range commands {
		for _, c := range numbered(pool, n, command) {
			w.decide(c)
		}
	}
	return w
}

// as works on the store as another process would, once it has read the logs.
func (w *world) as(reviewer string, do func(*score.Scorer, []labeling.Item)) {
	p, err := evalrun.OpenProject(w.Home, w.Root, reviewer)
	w.Must(err)
	defer p.Close()
	_, err = p.Importer("").Import(w.t.Context(), ingest.GateLogs(w.Home, w.Root))
	w.Must(err)
	scorer, err := p.Open(leak)
	w.Must(err)
	set, err := scorer.Book.Load(labeling.All)
	w.Must(err)
	do(scorer, set.Items)
}

// label has a reviewer label every call that holds a word.
func (w *world) label(reviewer, word string, label labeling.Label) *world {
	w.as(reviewer, func(scorer *score.Scorer, items []labeling.Item) {
		var chosen []labeling.Item
		for _, item := range items {
			if strings.Contains(item.Input, word) {
				chosen = append(chosen, item)
			}
		}
		_, err := scorer.Book.Label(chosen, label, labeling.Shuffled, "")
		w.Must(err)
	})
	return w
}

// labelled has enough right labels in both pools to pass.
func (w *world) labelled() *world {
	return w.traffic(explore, 12, "dump prod", "ls").traffic(fresh, 12, "dump prod", "ls").label("ada", "prod",
		labeling.Refuse).label("ada", "ls", labeling.Allow)
}

func (w *world) tally() (explore, fresh labeling.Tally) {
	w.as("ada", func(_ *score.Scorer, items []labeling.Item) { explore, fresh = labeling.Count(items) })
	return explore, fresh
}

// studio opens on the rule's Label step, with the logs already read.
func (w *world) studio() *studio {
	w.as("ada", func(*score.Scorer, []labeling.Item) {})
	return open(w.t, w.Home, w.Root, tui.Options{Rule: leak}).press("")
}

func importer(book *labeling.Book) ingest.Importer {
	return ingest.Importer{Store: book.Store, Book: func() (*labeling.Book, error) { return book, nil }}
}
