package main

import (
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/score"
)

type labelsForgetCmd struct {
	labelsOf
	ID string `arg:"" help:"The call's id, from labels list or from its file."`
	jsonFlag
}

func (labelsForgetCmd) Help() string {
	return "The text of the call, of its twins and of the notes on them goes, for every rule and for good. " +
		"Their hashes stay, so they remain seen and are not imported again.\n\nExample:\n\n" +
		"  intutic labels forget force-push 3fa9c1d2e4b5"
}

func (c *labelsForgetCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, "", func(scorer *score.Scorer) error {
		item, err := scorer.Book.Find(c.ID)
		if err != nil {
			return err
		}
		n, files, err := evalrun.Forget(scorer, item)
		if err != nil {
			return err
		} else if c.JSON {
			return a.printJSON(map[string]any{"forgotten": n, "files": append([]string{}, files...)})
		}
		a.say("Erased the text of %s from the store.", count(n, "call"))
		if files != nil {
			a.say("These files may still hold it:")
		}
		for _, file := range files {
			a.say("  %s", file)
		}
		return nil
	})
}
