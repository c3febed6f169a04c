package main

import (
	"path/filepath"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/policy/snapshot"
)

type uninstallCmd struct {
	Harness   []string `help:"Take the hook out of this harness." aliases:"agent" placeholder:"ID" predictor:"harness" xor:"which"`
	All       bool     `help:"Take it out of every harness that has it." xor:"which"`
	Workspace string   `help:"Leave the hooks, and take this workspace's rules away from the gate." placeholder:"DIR" xor:"which"`
	dryRunFlag
	jsonFlag
}

func (uninstallCmd) Help() string {
	return "Rules, pins and logs stay, and so does the snapshot unless --workspace is given.\n\n" +
		"Example:\n\n  intutic gates uninstall --harness claude-code"
}

type uninstallReport struct {
	DryRun    bool             `json:"dryRun"`
	Harnesses []harnessChanges `json:"harnesses"`
	Workspace string           `json:"workspace,omitempty"`
}

func (c *uninstallCmd) Run(a *app) error {
	if c.Workspace != "" {
		return c.drop(a)
	}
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
	report := uninstallReport{DryRun: c.DryRun, Harnesses: []harnessChanges{}}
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

func (c *uninstallCmd) drop(a *app) error {
	root, err := filepath.Abs(c.Workspace)
	if err != nil {
		return err
	}
	held, _ := snapshot.ReadAll(a.home) // a damaged one is another workspace's
	if !held.Has(root) {
		return advice.Errorf("the gate does not run the rules of %s", root).
			Next("intutic gates status lists its workspaces")
	}
	if !c.DryRun {
		if err := snapshot.Drop(a.home, held.Of(root)); err != nil {
			return err
		}
	}
	if c.JSON {
		return a.printJSON(uninstallReport{c.DryRun, []harnessChanges{}, root})
	}
	a.say("The rules of %s no longer apply.", root)
	c.printClosing(a)
	return nil
}
