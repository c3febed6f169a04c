package main

import (
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/report/printout"
)

type pinsCmd struct {
	Rule string `arg:"" optional:"" help:"The rule's id, ref or file. Default: every pin in the home."`
	workspaceFlag
	jsonFlag
}

func (pinsCmd) Help() string { return "Example:\n\n  intutic decide pins" }

func (c *pinsCmd) Run(a *app) error {
	show := func(pins []evalrun.Pinned, err error) error {
		if err != nil {
			return err
		}
		return c.present(a, map[string]any{"pins": pins}, nil, func() string { return printout.Pins(pins) })
	}
	if c.Rule != "" {
		return c.withRule(a.home, c.Rule, "", func(b *evalrun.Bench) error { return show(b.PinsNow(a.ctx)) })
	}
	p, err := c.open(a.home, "")
	if err != nil {
		return err
	}
	defer p.Close()
	return show(p.Pins(a.ctx))
}
