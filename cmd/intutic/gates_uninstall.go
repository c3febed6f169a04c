package main

import (
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/harness"
)

type uninstallCmd struct {
	Harness []string `help:"Take the hook out of this harness." aliases:"agent" placeholder:"ID" predictor:"harness" xor:"which"`
	All     bool     `help:"Take it out of every harness that has it." xor:"which"`
	dryRunFlag
	jsonFlag
}

func (uninstallCmd) Help() string {
	return "Rules, pins, logs and the snapshot stay.\n\nExample:\n\n  intutic gates uninstall --harness claude-code"
}

type uninstallReport struct {
	DryRun    bool             `json:"dryRun"`
	Harnesses []harnessChanges `json:"harnesses"`
}

func (c *uninstallCmd) Run(a *app) error {
	if c.All {
		for _, s := range harness.Installed(a.home) {
			c.Harness = append(c.Harness, s.Harness)
		}
	} else if c.Harness == nil {
		return advice.Errorf("no harness is named").
			Next("pass --harness <id>, or --all; intutic gates status lists them")
	}
	harnesses, err := harness.FindAll(c.Harness)
	if err != nil {
		return err
	}
	report := uninstallReport{c.DryRun, []harnessChanges{}}
	for _, h := range harnesses {
		changes, err := h.Uninstall(a.home, c.DryRun)
		if err != nil {
			return err
		}
		report.Harnesses = append(report.Harnesses, harnessChanges{Harness: h.ID, Changes: changes})
		switch {
		case c.JSON:
		case len(changes) == 0:
			a.say("The %s hook is not installed.", h.Name)
		default:
			c.printChanges(a, "Removed", "Would remove", h.Name, changes)
		}
	}
	if c.JSON {
		return a.printJSON(report)
	}
	if harnesses == nil {
		a.say("No harness has the hook.")
	}
	c.printClosing(a)
	return nil
}
