package main

import (
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy"
)

type shareCmd struct {
	Rule string `arg:"" optional:"" help:"The rule's id, ref or file. Default: every rule."`
	workspaceFlag
	jsonFlag
}

func (shareCmd) Help() string {
	return "A passing run does this by itself. It is for pins that were earned before, and only the home has. " +
		"No text of a call is written.\n\nExample:\n\n  intutic decide share"
}

func (c *shareCmd) Run(a *app) error {
	w, err := c.workspace(a.home)
	if err != nil {
		return err
	}
	sources, err := c.sources(w)
	if err != nil {
		return err
	}
	written := []string{}
	for _, source := range sources {
		paths, err := trial.Share(w.Home, source.Rule())
		if err != nil {
			return err
		}
		written = append(written, paths...)
	}
	if c.JSON {
		return a.printJSON(map[string]any{"shared": written})
	}
	for _, path := range written {
		a.say("Wrote %s", path)
	}
	if len(written) == 0 {
		a.say("The home has no pin that the workspace lacks.")
	} else {
		a.say("Commit %s. After a pull, intutic gates install enforces them.", home.PinsDir)
	}
	return nil
}

func (c *shareCmd) sources(w *policy.Workspace) ([]policy.Source, error) {
	if c.Rule != "" {
		source, err := w.Find(c.Rule)
		return []policy.Source{source}, err
	}
	sources, _, err := w.Sources()
	return sources, err
}
