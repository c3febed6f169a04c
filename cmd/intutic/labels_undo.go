package main

import (
	"maps"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
)

type labelsUndoCmd struct {
	labelsOf
	labellerFlag
	jsonFlag
}

func (labelsUndoCmd) Help() string {
	return "Run it again to go further back. A sweep is one step. An import is not a step of yours.\n\nExample:\n\n" +
		"  intutic labels undo force-push"
}

func (c *labelsUndoCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, c.Reviewer, func(scorer *score.Scorer) error {
		undone, err := scorer.Book.Undo()
		if err != nil {
			return err
		}
		if undone.Groups != nil {
			return c.printUnswept(a, undone.Groups)
		}
		if len(undone.Changes) == 0 && !c.JSON {
			a.say("%s has nothing to undo.", scorer.Book.Reviewer)
		}
		items, err := scorer.Book.Items(slices.Collect(maps.Keys(undone.Changes)))
		if err != nil {
			return err
		}
		return c.printReviews(a, items)
	})
}

func (c *labelsUndoCmd) printUnswept(a *app, groups []string) error {
	if c.JSON {
		return a.printJSON(map[string]any{"calls": []labeling.Listed{}, "groups": groups})
	}
	a.say("Took back what was said of %s.", labeling.NameGroups(groups))
	return nil
}
