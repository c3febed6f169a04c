package main

import (
	"example.com/intutic/evalrun"
	"example.com/intutic/tui/printout"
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
		return c.measure(a.home, c.Rule, func(b *evalrun.Bench) error { return show(b.PinsNow(a.ctx)) })
	}
	p, err := c.open(a.home, "")
	if err != nil {
		return err
	}
	defer p.Close()
	return show(p.Pins(a.ctx))
}

type unpinCmd struct {
	Rule   string `arg:"" help:"The rule's id, ref or file."`
	Digest string `help:"Revoke only the pin for this model digest." placeholder:"DIGEST"`
	workspaceFlag
	jsonFlag
}

func (unpinCmd) Help() string {
	return "The rule runs as shadow until it passes on fresh cases again. Its reports stay.\n\nExample:\n\n  intutic decide unpin prod-data-export"
}

func (c *unpinCmd) Run(a *app) error {
	return c.measure(a.home, c.Rule, func(b *evalrun.Bench) error {
		removed, note, err := b.Unpin(c.Digest)
		if err != nil {
			return err
		}
		if note != "" {
			a.warn("%s", note)
		}
		if c.JSON {
			return a.printJSON(map[string]any{"removed": removed, "gateUpdated": note == ""})
		}
		a.say("Revoked %s of %s. Its reports are kept.", count(removed, "pin"), b.Rule.ID)
		return nil
	})
}
