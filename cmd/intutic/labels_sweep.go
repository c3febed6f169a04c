package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/labeling"
)

type labelsSweepCmd struct {
	labelsOf
	Names   []string `arg:"" optional:"" name:"name" help:"Groups in which nothing can break the rule, such as ls or 'git status'."`
	Pool    string   `help:"Only this pool: explore or fresh. Default: both." enum:"explore,fresh," default:"" placeholder:"POOL"`
	Keep    bool     `help:"Say instead that the groups can break the rule. This ends a sweep of them." xor:"act"`
	Show    bool     `help:"Only list the forms that the groups' commands take, with their options." xor:"act"`
	Offered bool     `help:"Sweep the calls that have come into swept groups since." xor:"act"`
	Limit   *int     `help:"List at most this many groups; 0 lists all. Default: 40, or 500 with --json." placeholder:"N"`
	dryRunFlag
	labellerFlag
	jsonFlag
}

func (labelsSweepCmd) Help() string {
	return `With no name, it lists the groups of commands among the unlabelled calls, largest first. A call is ` +
		`labelled allow once all its commands are in swept groups. No score is used, and nothing becomes seen.

Examples:

  intutic labels sweep force-push
  intutic labels sweep force-push --keep 'git push'
  intutic labels sweep force-push ls grep git`
}

func (c *labelsSweepCmd) Run(a *app) error {
	if len(c.Names) == 0 && (c.Keep || c.Show) {
		return advice.Errorf("no group is named").Next("see the groups with: intutic labels sweep %s", c.Rule)
	}
	return c.withRule(a.home, c.Rule, c.Reviewer, func(scorer *score.Scorer) error {
		switch {
		case c.Show:
			return c.show(a, scorer.Book)
		case len(c.Names) > 0 || c.Offered:
			return c.sweep(a, scorer.Book)
		}
		return c.list(a, scorer.Book)
	})
}

func (c *labelsSweepCmd) sweep(a *app, book *labeling.Book) error {
	done, err := book.Sweep(labeling.Verdict{
		Names: c.Names, Pool: c.Pool, Keep: c.Keep, Offered: c.Offered, DryRun: c.DryRun,
	})
	if len(done.Against) > 0 {
		a.warnOf(advice.Errorf("the starter refuses %s in what is swept, such as: %s",
			count(len(done.Against), "case"), safetext.Line(done.Against[0])).
			Next("if it is right: intutic labels undo %s, and --keep the subcommands that can break the rule", c.Rule))
	}
	switch {
	case err != nil:
		return err
	case c.JSON:
		return a.printJSON(done)
	case len(done.Names) == 0:
		a.say("No call is waiting in a swept group.")
	default:
		a.say("%s", safetext.Line(done.String()))
	}
	c.printClosing(a)
	return nil
}

func (c *labelsSweepCmd) show(a *app, book *labeling.Book) error {
	groups, err := book.Show(c.Names, c.Pool)
	if err != nil {
		return err
	} else if c.JSON {
		return a.printJSON(map[string]any{"groups": groups})
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GROUP\tCALLS\tEXAMPLE")
	for _, group := range groups {
		for _, form := range group.Forms {
			fmt.Fprintf(table, "%s\t%d\t%s\n", group.Name, form.Calls, safetext.Line(form.Example))
		}
	}
	err = table.Flush()
	if groups[0].Partial {
		a.say("These are the forms in a sample of the store.")
	}
	return err
}

func (c *labelsSweepCmd) limit() int {
	switch {
	case c.Limit == nil && c.JSON:
		return 500
	case c.Limit == nil:
		return 40
	case *c.Limit <= 0:
		return labeling.All
	}
	return *c.Limit
}

func (c *labelsSweepCmd) list(a *app, book *labeling.Book) error {
	survey, err := book.Survey(c.Pool, c.limit())
	if err != nil {
		return err
	} else if c.JSON {
		return a.printJSON(survey)
	}
	if err := printGroups(a, survey.Groups); err != nil {
		return err
	}
	if survey.More > 0 {
		a.say("… and %s; --limit 0 lists all.", count(survey.More, "more group"))
	}
	a.say("%s unlabelled, %d swept.", count(survey.Unlabelled, "call"), survey.Swept)
	if survey.Unreadable > 0 {
		a.say("No sweep labels the %d of them whose commands cannot be told.", survey.Unreadable)
	}
	id := book.Rule.ID
	if len(survey.Groups) > 0 {
		a.say("  → if nothing in a group can break the rule: intutic labels sweep %s NAME...", id)
	}
	if survey.Offered > 0 {
		a.say("  → for the %s in groups that were swept before: intutic labels sweep %s --offered",
			count(survey.Offered, "call"), id)
	}
	if survey.Swept > 0 {
		a.say("  → to audit a few swept calls: intutic labels list %s --queue swept", id)
	}
	return nil
}

func printGroups(a *app, groups []labeling.Group) error {
	if len(groups) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GROUP\tCALLS\tCLEARS\tSTATE\tEXAMPLE")
	for _, g := range groups {
		example := safetext.Line(cmp.Or(g.About(), strings.Join(g.Examples[:min(1, len(g.Examples))], "")))
		if short := canon.CutRunes(example, 60); short != example {
			example = short + "…"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", g.Name, g.Calls, g.Clears, g.State, example)
	}
	return table.Flush()
}
