package main

import (
	"path/filepath"

	"example.com/intutic/fixtures/demo"
	"example.com/intutic/gatecore/base/home"
)

type demoCmd struct {
	Dir string `arg:"" help:"A new or empty folder."`
	jsonFlag
}

func (demoCmd) Help() string {
	return "Example:\n\n  intutic demo /tmp/demo\n  intutic --home /tmp/demo/home decide eval prod-data-export --stored"
}

func (c *demoCmd) Run(a *app) error {
	h, err := demo.Create(a.ctx, c.Dir)
	if err != nil {
		return err
	}
	if c.JSON {
		return a.printJSON(map[string]any{
			"workspace": filepath.Dir(h.Dir),
			"home":      h.Dir,
			"rules":     []string{demo.Passing, demo.Failing, demo.Learned},
		})
	}
	a.say("Wrote the demo to %s. Its traffic is invented and model-labelled.", filepath.Dir(h.Dir))
	a.say("  %s is judged for real, by a judge learned from the labels.", demo.Learned)
	a.say("  %s has simulated answers, and can be pinned.\n  %s has a small real model's recorded answers, and cannot.",
		demo.Passing, demo.Failing)
	a.say("\nSet %s to %s, and try:\n  intutic decide eval %s --stored\n  intutic studio",
		home.Variable, h.Dir, demo.Passing)
	return nil
}
