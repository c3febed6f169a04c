package main

import (
	"example.com/intutic/gatecore/assess"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/hook"
	"example.com/intutic/gatecore/snapshot"
	"example.com/intutic/gatecore/sop"
)

type installCmd struct {
	Harness []string `help:"Install the hook into this harness; gates status lists them. Without one, only the snapshot is written." aliases:"agent" placeholder:"ID" predictor:"harness"`
	Add     bool     `hidden:""`
	hookRuleFlags
	dryRunFlag
	rootFlag
	jsonFlag
}

func (installCmd) Help() string { return "Example:\n\n  intutic gates install --harness claude-code" }

type installReport struct {
	DryRun    bool             `json:"dryRun"`
	Snapshot  string           `json:"snapshot"`
	Rules     int              `json:"rules"`
	Enforcing int              `json:"enforcing"`
	Harnesses []harnessChanges `json:"harnesses"`
}

func (c *installCmd) Run(a *app) error {
	harnesses, err := harness.FindAll(c.Harness)
	if err != nil {
		return err
	}
	w, err := c.load(a)
	if err != nil {
		return err
	}
	rules, err := assess.Prepare(a.home, w.Root, c.options())
	if err != nil {
		return err
	}
	policy := snapshot.Compile(a.home, w)
	if !c.DryRun {
		if policy, err = snapshot.Install(a.home, w); err != nil {
			return err
		}
	}
	if !c.JSON {
		c.printPolicy(a, w, policy)
	}
	report := installReport{c.DryRun, a.home.SnapshotFile(), len(policy.Records), policy.Enforcing(), []harnessChanges{}}
	for _, h := range harnesses {
		changes, err := h.Install(a.home, harness.Options{Phases: hook.Phases(rules.Needs), Args: rules.Args(), DryRun: c.DryRun})
		if err != nil {
			return err
		}
		report.Harnesses = append(report.Harnesses, harnessChanges{h.ID, changes, h.Next})
		if !c.JSON {
			c.printHook(a, h, changes)
		}
	}
	if err := c.finishRules(a, rules, len(harnesses) > 0); err != nil {
		return err
	}
	if c.JSON {
		return a.printJSON(report)
	}
	c.printClosing(a)
	return nil
}

func (c *installCmd) printPolicy(a *app, w *sop.Workspace, policy snapshot.Policy) {
	a.say("Compiled %s, %d stamped enforce, into %s.", count(len(policy.Records), "decide rule"), policy.Enforcing(), a.home.SnapshotFile())
	for _, r := range policy.Records {
		if why := r.On("").Why; why != "" {
			a.say("  %s runs as shadow (%s)", r.Rule.Ref(), why)
		}
	}
	a.printFindings(w.Lint(a.home))
}

func (c *installCmd) printHook(a *app, h harness.Harness, changes []harness.Change) {
	if len(changes) == 0 {
		a.say("The %s hook is already in %s.", h.Name, h.Status(a.home).Path)
	} else {
		c.printChanges(a, "Installed", "Would install", h.Name, changes)
	}
	if h.Next != "" {
		a.say("  → %s", h.Next)
	}
}
