package main

import (
	"maps"
	"slices"

	"example.com/intutic/evalrun"
)

type labelsUndoCmd struct {
	labelsOf
	labellerFlag
	jsonFlag
}

func (labelsUndoCmd) Help() string {
	return "Run it again to go further back. An import is not a step of yours.\n\nExample:\n\n  intutic labels undo force-push"
}

func (c *labelsUndoCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, c.Reviewer, func(b *evalrun.Bench) error {
		changes, err := b.Undo()
		if err != nil {
			return err
		}
		if len(changes) == 0 && !c.JSON {
			a.say("%s has nothing to undo.", b.Reviewer)
		}
		items, err := b.Items(slices.Collect(maps.Keys(changes)))
		if err != nil {
			return err
		}
		return c.printReviews(a, items)
	})
}
