package main

import "example.com/intutic/gatecore/policy/snapshot"

type disableCmd struct {
	SilentLog bool `help:"Switch to silent logging instead: deterministic rules and unreadable lines stop refusing too."`
	jsonFlag
}

func (disableCmd) Help() string {
	return "Calls are still judged and logged. Deterministic rules and unreadable lines still refuse.\n\nExample:\n\n" +
		"  intutic decide disable"
}

func (c *disableCmd) Run(a *app) error {
	if c.SilentLog {
		if err := a.home.SetSilent(true); err != nil {
			return err
		}
		// Gates learn of silent logging from the snapshot alone.
		if err := snapshot.Restamp(a.home); err != nil {
			return err
		}
		return c.printSwitches(a,
			"Silent logging is on: every rule is logged and none refuses, until intutic decide enable.")
	}
	if err := a.home.SetDisabled(true); err != nil {
		return err
	}
	if err := snapshot.Restamp(a.home); err != nil {
		a.warnOf(err)
	}
	return c.printSwitches(a, "Every decide rule runs as shadow on this machine until intutic decide enable.")
}

type enableCmd struct {
	jsonFlag
}

func (enableCmd) Help() string {
	return "Ends both intutic decide disable and silent logging.\n\nExample:\n\n  intutic decide enable"
}

func (c *enableCmd) Run(a *app) error {
	if err := a.home.SetDisabled(false); err != nil {
		return err
	}
	if err := a.home.SetSilent(false); err != nil {
		return err
	}
	if err := snapshot.Restamp(a.home); err != nil {
		a.warnOf(err)
		return c.printSwitches(a,
			"Decide rules are enabled, but gates keep the old snapshot until it is written again.")
	}
	return c.printSwitches(a, "Decide rules are enabled: each runs as its rollout and its pins say.")
}

func (f jsonFlag) printSwitches(a *app, summary string) error {
	if f.JSON {
		return a.printJSON(map[string]bool{"disabled": a.home.Disabled(), "silentLog": a.home.Silent()})
	}
	a.say("%s", summary)
	return nil
}
