package main

import (
	"cmp"
	"fmt"
	"slices"
	"text/tabwriter"

	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/policy/snapshot"
)

type statusCmd struct {
	Harness []string `help:"Show only this harness." aliases:"agent" placeholder:"ID" predictor:"harness"`
	jsonFlag
}

func (statusCmd) Help() string {
	return "Exits 1 when an installed hook cannot work, or the snapshot is damaged.\n\nExample:\n\n" +
		"  intutic gates status --harness codex --json"
}

func (c *statusCmd) Run(a *app) error {
	harnesses, err := harness.FindAll(c.Harness)
	if err != nil {
		return err
	}
	if harnesses == nil {
		harnesses = harness.All
	}
	var statuses []harness.Status
	for _, h := range harnesses {
		statuses = append(statuses, h.Status(a.home))
	}
	policy := snapshot.Summarise(a.home)
	if c.JSON {
		err = a.printJSON(map[string]any{"harnesses": statuses, "snapshot": policy})
	} else {
		printStatuses(a, statuses)
		printSummary(a, policy)
	}
	if err == nil && (policy.Damage.Cause != "" || slices.ContainsFunc(statuses, harness.Status.Broken)) {
		return errReported
	}
	return err
}

func printStatuses(a *app, statuses []harness.Status) {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "HARNESS\tHOOK\tCAN ASK\tBUDGET\tFILE")
	for _, s := range statuses {
		state, asks := "-", "no"
		switch {
		case s.Broken():
			state = "broken"
		case s.Installed:
			state = "installed"
		case len(s.Problems) > 0:
			state = "unknown"
		}
		if s.CanAsk {
			asks = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d ms\t%s\n", s.Harness, state, asks, s.BudgetMs, s.Path)
	}
	table.Flush()
	for _, s := range statuses {
		for _, problem := range s.Problems {
			a.say("\n%s: %s", s.Harness, pointed(problem))
		}
	}
	if !slices.ContainsFunc(statuses, func(s harness.Status) bool { return s.Installed }) {
		a.say("\nTo install a hook: intutic gates install --harness %s", statuses[0].Harness)
	}
}

func printSummary(a *app, s snapshot.Summary) {
	switch {
	case s.Damage.Cause != "":
		a.say("\n✗ Gates refuse every call: %s", pointed(s.Damage))
	case !s.Installed:
		a.say("\nThere is no policy snapshot, so gates allow every call.")
	default:
		a.say("\nGates run %s, %d stamped enforce, from %s.",
			count(s.Rules, "decide rule"), s.Enforcing, cmp.Or(s.Workspace, s.Path))
	}
	for _, note := range s.StalePins {
		a.say("! %s", note)
	}
}
