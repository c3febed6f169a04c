package main

import (
	"encoding/json"
	"fmt"

	"example.com/intutic/evalrun"
	"example.com/intutic/gatecore/base/safetext"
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
	if places := s.Places(); places != "" {
		fmt.Fprintf(out, "They were made in %s.\n", safetext.Line(places))
	}
}

// sharedCall is all the text that a ledger gets of a call.
type sharedCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name,omitempty"`
	Tool      string          `json:"tool"`
	ToolInput json.RawMessage `json:"toolInput"`
	Cwd       string          `json:"cwd"`
	Context   json.RawMessage `json:"context,omitempty"`
	Notes     []string        `json:"notes,omitempty"`
}

func (s sharedCall) print(a *app) {
	a.say("%s  %s", s.ID, safetext.Line(s.Tool+" "+string(s.ToolInput)))
	field := func(name, text string) {
		if text != "" {
			a.say("  %-8s%s", name, safetext.Line(text))
		}
	}
	field("named", s.Name)
	field("in", s.Cwd)
	field("context", string(s.Context))
	for _, note := range s.Notes {
		field("note", note)
	}
}

func (c *labelsSyncCmd) preview(a *app, l *ledger.Ledger) error {
	s, err := l.Preview(a.ctx)
	if err != nil {
		return err
	}
	calls := []sharedCall{}
	for _, one := range s.Calls {
		shared := sharedCall{
			ID: one.Short(), Name: one.Name, Tool: one.Tool, ToolInput: json.RawMessage(one.Input), Cwd: one.Cwd,
			Context: json.RawMessage(one.Context), Notes: s.Notes[one.Short()],
		}
		calls = append(calls, shared)
		if !c.JSON {
			shared.print(a)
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
