package tui_test

import (
	"testing"

	"example.com/intutic/labeling"
)

func TestTheStudioSaysHowMuchIsLeftOrThatTheTrafficWillNotDo(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 12, "dump prod", "ls").label("ada", "prod", labeling.Refuse).
		label("ada", "ls", labeling.Allow).traffic(fresh, 3, "ls")
	w.studio().press("3").sees("the traffic holds too few refuse cases", "more calls, such as", "write refuse cases")
	s := w.traffic(fresh, 15, "dump prod", "ls").studio()
	s.press("3").sees("That is about", "decisions").lacks("too few").press("f").sees("min left")
}

func TestAFindingOffersItsNextStepOnAKey(t *testing.T) {
	t.Parallel()
	w := newWorld(t).labelled().traffic(fresh, 1, "sneak out").label("ada", "sneak", labeling.Refuse)
	w.studio().press("3 enter 4 enter enter").sees("1 mistake, and", "1 miss and", "Likely cause: the wording",
		"reword the rule in $EDITOR")
}

func TestACascadeHasAnAUCThoughItsModelSeesOneLabel(t *testing.T) {
	t.Parallel()
	s := newWorld(t).labelled().studio().press("J down enter")
	s.sees("cascade 1.000").lacks(" – ")
}
