package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/score"
)

type labelsListCmd struct {
	labelsOf
	Filter []string `arg:"" optional:"" help:"Words to look for, and the terms tool: harness: label: outcome: since: until: is:"`
	Pool   string   `help:"explore or fresh. Default: both." enum:"explore,fresh," default:"" placeholder:"POOL"`
	Queue  string   `help:"all, skipped or conflicts; in the explore pool also uncertain, likely, block, audit and disagree; in the fresh pool also shuffled." default:"all" placeholder:"NAME"`
	Limit  int      `help:"List at most this many calls of each pool; 0 lists all." default:"50" placeholder:"N"`
	jsonFlag
}

func (labelsListCmd) Help() string {
	return "An explore call is listed with the answers that are known of it, and is seen from then on. " +
		"A fresh call never is, and no filter or order tells of its answer.\n\nExample:\n\n" +
		"  intutic labels list force-push --queue uncertain git push label:none"
}

func (c *labelsListCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, "", func(scorer *score.Scorer) error {
		listing, err := evalrun.List(a.ctx, scorer,
			evalrun.ListQuery{Pool: c.Pool, Queue: c.Queue, Filter: strings.Join(c.Filter, " "), Limit: c.Limit})
		if err != nil {
			return err
		} else if c.JSON {
			return a.printJSON(listing)
		}
		table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tPOOL\tLABEL\tOUTCOME\tCALL")
		for _, l := range listing.Calls {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
				l.ID, l.Pool, cmp.Or(l.Standing(), "-"), cmp.Or(string(l.Outcome), "-"), oneLine(l.Item))
		}
		if err := table.Flush(); err != nil {
			return err
		}
		if listing.Partial {
			a.say("%s, from a sample of the store; --limit 0 lists all.", count(len(listing.Calls), "call"))
		} else {
			a.say("%d of %s.", len(listing.Calls), count(listing.Matches, "call"))
		}
		return nil
	})
}
