package main

import (
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
)

type unpinCmd struct {
	Rule   string `arg:"" help:"The rule's id, ref or file."`
	Digest string `help:"Revoke only the pin for this model digest." placeholder:"DIGEST"`
	workspaceFlag
	jsonFlag
}

func (unpinCmd) Help() string {
	return "The rule runs as shadow until it passes on fresh cases again. Its reports stay.\n\nExample:\n\n" +
		"  intutic decide unpin prod-data-export"
}

func (c *unpinCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, "", func(scorer *score.Scorer) error {
		removed, note, err := trial.Unpin(scorer, c.Digest)
		if err != nil {
			return err
		}
		if note != "" {
			a.warn("%s", note)
		}
		if c.JSON {
			return a.printJSON(map[string]any{"removed": removed, "gateUpdated": note == ""})
		}
		a.say("Revoked %s of %s. Its reports are kept.", count(removed, "pin"), scorer.Rule.ID)
		return nil
	})
}
