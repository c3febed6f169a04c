package main

import (
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/snapshot"
)

type gatesCmd struct {
	Install installCmd `cmd:"" help:"Compile the rules into the policy snapshot, and install a harness's hook."`
}

type installCmd struct {
	Harness []string `help:"Install the hook into this harness. Without one, only the snapshot is written." placeholder:"ID"`
	Add     bool     `hidden:""`
	DryRun  bool     `help:"Say what would change, and write nothing."`
	workspaceFlag
}

func (installCmd) Help() string { return "Example:\n\n  intutic gates install --harness claude-code" }

func (c *installCmd) Run(a *app) error {
	w, err := c.load(a)
	if err != nil {
		return err
	}
	policy := snapshot.Compile(a.home, w)
	if !c.DryRun {
		if policy, err = snapshot.Install(a.home, w); err != nil {
			return err
		}
	}
	a.say("Compiled %s, %d stamped enforce, into %s.", count(len(policy.Records), "decide rule"), policy.Enforcing(), a.home.SnapshotFile())
	for _, r := range policy.Records {
		if why := r.On("").Why; why != "" {
			a.say("  %s runs as shadow (%s)", r.Rule.Ref(), why)
		}
	}
	a.printFindings(w.Lint(a.home))
	for _, id := range c.Harness {
		h, err := harness.Find(id)
		if err != nil {
			return err
		}
		path, changed, err := h.Install(a.home, c.DryRun)
		if err != nil {
			return err
		}
		if changed {
			a.say("Installed the %s hook in %s.", h.Name, path)
		} else {
			a.say("The %s hook is already in %s.", h.Name, path)
		}
	}
	if c.DryRun {
		a.say("That was a dry run: nothing was written.")
	}
	return nil
}
