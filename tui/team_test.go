package tui_test

import (
	"path/filepath"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ledger"
)

func (w *world) sync(dir string) ledger.Synced {
	p, err := evalrun.OpenProject(w.Home, w.Root, "")
	w.Must(err)
	defer p.Close()
	l, err := p.Ledger(dir)
	w.Must(err)
	l.Approve = func(ledger.Sharing) bool { return true }
	synced, err := l.Sync(w.t.Context())
	w.Must(err)
	return synced
}

func TestTheStudioShowsWhatItWillShareAndThenSyncsByItself(t *testing.T) {
	w := newWorld(t).traffic(explore, 1, "dump prod")
	s := w.studio().follow().press("r Y").sees("Share labels with the team", ledger.Usual)
	s.press("enter").sees("Share these calls?", "1 call", "dump prod").press("enter").sees("Sent 1 label")

	colleague := newWorld(t).traffic(explore, 2, "ls").label("kim", "ls", labeling.Allow)
	equal(t, "received", colleague.sync(filepath.Join(w.Root, ledger.Usual)).Received.Labels, 1)
	s.awaits("From the ledger: 2 labels")
}

func TestASecondOpinionIsBlindAndADisputeStandsSideBySide(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 1, "dump prod").label("kim", "prod", labeling.Refuse)
	s := w.studio()
	s.press("tab end enter").sees("second opinion, blind", "dump prod", "are hidden")
	s.lacks("kim", "R dump", "would refuse")
	s.press("a").sees("another reviewer disagrees", "agree on 0 of 1")
	s.press("up").sees("allow ada │ refuse kim")
}
