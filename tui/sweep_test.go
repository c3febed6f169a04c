package tui_test

import (
	"testing"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
)

func sweepable(t *testing.T) *world {
	w := newWorld(t)
	for _, pool := range []bool{explore, fresh} {
		w.traffic(pool, 5, "ls -l").traffic(pool, 3, "git log").traffic(pool, 1, "git reset --hard")
	}
	return w
}

func TestOneKeySweepsAGroupAndOneTakesItBack(t *testing.T) {
	w := sweepable(t)
	s := w.studio().press("b").sees("0 swept · 18 unlabelled", "git and its 2 subcommands").golden("sweep")
	s.press("enter").sees("Its calls", "ls -l 1").press("esc")
	s.press("a").sees("Swept ls: 10 allowed.", "10 swept · 8 unlabelled")
	s.press("r").sees("Kept git: 8 to read.").press("a").sees("Swept git log: 6 allowed.")
	inExplore, inFresh := w.tally()
	equal(t, "swept", [2]int{inExplore.Swept, inFresh.Swept}, [2]int{8, 8})
	s.press("u").sees("undone: what you said of git log", "10 swept · 8 unlabelled")
	s.press("esc").sees("4 left", "Next: audit 6 swept calls").lacks("ls -l")
}

func TestARefuseInTheAuditReopensTheGroup(t *testing.T) {
	w := sweepable(t)
	s := w.studio().press("b a t").sees("audit of swept calls", "swept with ls")
	s.press("a").press("r").sees("that reopens ls")
	inExplore, inFresh := w.tally()
	equal(t, "swept", inExplore.Swept+inFresh.Swept, 0)
	s.press("b").sees("reopened").press("a").sees("Not swept", "is labelled refuse").press("esc")
	s.press("u").sees("9 swept")
}

func TestCallsThatComeLaterAreOffered(t *testing.T) {
	w := sweepable(t)
	w.as("ada", func(scorer *score.Scorer, _ []labeling.Item) {
		_, err := scorer.Book.Sweep(labeling.Verdict{Names: []string{"ls"}})
		w.Must(err)
	})
	s := w.traffic(fresh, 2, "ls -a").studio().press("f").sees("4 left").lacks("ls -a")
	s.press("b").sees("offered", "10 swept")
	s.press("o").sees("12 swept").lacks("offered")
}
