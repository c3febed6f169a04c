package main

import (
	"maps"
	"slices"

	"example.com/intutic/evalrun/score"
)

type labelsUndoCmd struct {
	labelsOf
	labellerFlag
	jsonFlag
}

func (labelsUndoCmd) Help() string {
	return "Run it again to go further back. An import is not a step of yours.\n\nExample:\n\n" +
		"  intutic labels undo force-push"
}

func (c *labelsUndoCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, c.Reviewer, func(scorer *score.Scorer) error {
		changes, err := scorer.Book.Undo()
		if err != nil {
			return err
		}
		if len(changes) == 0 && !c.JSON {
			a.say("%s has nothing to undo.", scorer.Book.Reviewer)
		}
		items, err := scorer.Book.Items(slices.Collect(maps.Keys(changes)))
		if err != nil {
			return err
		}
		return c.printReviews(a, items)
	})
}
