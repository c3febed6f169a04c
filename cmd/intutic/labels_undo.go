package main

import (
	"maps"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
)

type labelsUndoCmd struct {
	labelsOf
	Import bool `help:"Take back the labels of the rule's last import instead."`
	labellerFlag
	jsonFlag
}

func (labelsUndoCmd) Help() string {
	return "Run it again to go further back. A sweep is one step. An import is not a step of yours: " +
		"--import takes back its labels and notes, and leaves its calls in the store.\n\nExamples:\n\n" +
		"  intutic labels undo force-push\n  intutic labels undo force-push --import"
}

func (c *labelsUndoCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, c.Reviewer, func(scorer *score.Scorer) error {
		if c.Import {
			return c.undoImport(a, scorer.Book)
		}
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

func (c *labelsUndoCmd) undoImport(a *app, book *labeling.Book) error {
	changes, err := book.UndoImport()
	switch {
	case err != nil:
	case c.JSON:
		items, err := book.Items(slices.Collect(maps.Keys(changes)))
		if err != nil {
			return err
		}
		return c.printReviews(a, items)
	case len(changes) == 0:
		a.say("%s has no import to undo.", book.Rule.ID)
	default:
		a.say("Took back what the last import said of %s. The calls stay in the store.", count(len(changes), "call"))
	}
	return err
}

func (c *labelsUndoCmd) printUnswept(a *app, groups []string) error {
	if c.JSON {
		return a.printJSON(map[string]any{"calls": []labeling.Listed{}, "groups": groups})
	}
	a.say("Took back what was said of %s.", labeling.NameGroups(groups))
	return nil
}
