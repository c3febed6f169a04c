package main

import (
	"fmt"

	"example.com/intutic/evalrun"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ledger"
)

type labelsSyncCmd struct {
	Dir      string `arg:"" optional:"" help:"The ledger's folder. Default: the one that the workspace names."`
	Remember bool   `help:"Name it as the workspace's ledger, which the studio and registered runs then sync with."`
	DryRun   bool   `help:"List the calls whose text would be shared, and change nothing."`
	workspaceFlag
	jsonFlag
}

func (labelsSyncCmd) Help() string {
	return "A ledger carries the labels, sweeps, seen calls and attempts of the workspace's rules. " +
		"It holds the text of each labelled call, with secrets masked. Commit the folder to share it.\n\n" +
		"Example:\n\n  intutic labels sync .intutic/ledger --remember"
}

// callsShown is how many calls a sync names before it writes them.
const callsShown = 5

func (c *labelsSyncCmd) Run(a *app) error {
	p, err := c.open(a.home, "")
	if err != nil {
		return err
	}
	defer p.Close()
	l, err := p.Ledger(c.Dir)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.preview(a, l)
	}
	if l.Names == nil {
		a.warn("%s has no rule, so nothing is sent; --workspace names another", p.Root)
	}
	l.Approve = func(s ledger.Sharing) bool {
		c.announce(a, s)
		return true
	}
	synced, err := l.Sync(a.ctx)
	if err == nil && c.Remember {
		err = ledger.Name(p.Root, l.Dir)
	}
	if err != nil {
		return err
	}
	a.warnOfSync(synced)
	if c.JSON {
		return a.printJSON(synced)
	}
	a.say("%s", synced)
	if synced.Sent != (ledger.Moved{}) {
		a.say("Commit %s to share it.", l.Dir)
	}
	if c.Remember {
		a.say("%s now names this ledger.", ledger.NameFile)
	}
	return nil
}

func (c *labelsSyncCmd) announce(a *app, s ledger.Sharing) {
	out := a.out
	if c.JSON {
		out = a.err
	}
	fmt.Fprintf(out, "Sharing %s:\n", s)
	for _, shared := range s.Calls[:min(len(s.Calls), callsShown)] {
		fmt.Fprintf(out, "  %s\n", oneLine(labeling.Item{Call: shared}))
	}
	if len(s.Calls) > callsShown {
		fmt.Fprintf(out, "  and %d more; --dry-run lists them all beforehand\n", len(s.Calls)-callsShown)
	}
}

func (c *labelsSyncCmd) preview(a *app, l *ledger.Ledger) error {
	s, err := l.Preview(a.ctx)
	if err != nil {
		return err
	}
	calls := []labeling.Listed{}
	for _, shared := range s.Calls {
		item := labeling.Item{Call: shared}
		listed := item.Listed()
		listed.Pool = ""
		calls = append(calls, listed)
		if !c.JSON {
			a.say("%s  %s", item.Short(), oneLine(item))
		}
	}
	if c.JSON {
		return a.printJSON(map[string]any{"ledger": l.Dir, "calls": calls, "masked": s.Masked, "labels": s.Labels})
	}
	a.say("A sync would share %s.", s)
	return nil
}

func (a *app) warnOfSync(synced ledger.Synced) {
	const shown = 20
	for _, s := range synced.Skipped[:min(len(synced.Skipped), shown)] {
		a.warn("skipped %s", pointed(s.Problem()))
	}
	if synced.SkippedCount > shown {
		a.warn("skipped %d more lines", synced.SkippedCount-shown)
	}
	for _, path := range synced.Holding {
		a.warn("%s holds the text of a forgotten call until its own machine syncs", path)
	}
	if synced.Sent.Forgotten > 0 {
		a.warn("git's history keeps the text of a forgotten call that was committed: change any secret in it")
	}
}

// syncNamed brings the store and the workspace's ledger together, so that a registered run knows
// the team's seen calls and attempts, and they know its own.
func (a *app) syncNamed(p *evalrun.Project) error {
	synced, err := p.SyncNamed(a.ctx)
	a.warnOfSync(synced)
	return err
}
