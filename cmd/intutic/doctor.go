package main

import "example.com/intutic/gatecore/gate/doctor"

type doctorCmd struct {
	Strict bool `help:"Exit 1 when a check fails."`
	jsonFlag
}

func (doctorCmd) Help() string {
	return "Checks the SOPs, the snapshot, the logs, each installed hook and the engine. " +
		"It runs the canary, and stores the engine's p95 for the gates' time budgets.\n\n" +
		"Example:\n\n  intutic doctor --strict"
}

func (c *doctorCmd) Run(a *app) (err error) {
	marks := map[string]string{doctor.Pass: "✓", doctor.Note: "!", doctor.Fail: "✗"}
	report := doctor.Run(a.ctx, a.home, func(check doctor.Check) {
		if c.JSON {
			return
		}
		a.say("%s %-21s  %s", marks[check.Status], check.Name, check.Detail)
		if check.Fix != "" {
			a.say("%25s→ %s", "", check.Fix)
		}
	})
	switch {
	case c.JSON:
		err = a.printJSON(report)
	case report.OK:
		a.say("\nNo check failed.")
	default:
		a.say("\n%s failed.", count(report.Failed, "check"))
	}
	if err == nil && c.Strict && !report.OK {
		return errReported
	}
	return err
}
