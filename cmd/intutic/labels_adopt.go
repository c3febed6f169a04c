package main

import (
	"example.com/intutic/evalrun"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/lineage"
)

type labelsAdoptCmd struct {
	labelsOf
	Old string `arg:"" optional:"" help:"The id or ref that the rule had. Default: list the rules that have vanished."`
	jsonFlag
}

func (labelsAdoptCmd) Help() string {
	return "A rule keeps its history while it keeps its id or its wording. If you changed both, this gives it " +
		"the old rule's labels, seen calls and attempts. It cannot be undone.\n\nExample:\n\n" +
		"  intutic labels adopt rewrites-history force-push"
}

func (c *labelsAdoptCmd) Run(a *app) error {
	p, err := c.open(a.home, "")
	if err != nil {
		return err
	}
	defer p.Close()
	if c.Old == "" {
		return c.list(a, p)
	}
	old, err := p.AdoptHistory(c.Rule, c.Old)
	if err != nil {
		return err
	} else if c.JSON {
		return a.printJSON(map[string]any{"adopted": old})
	}
	a.say("%s now has the history of %s (%s).", c.Rule, old.Ref, old.Size())
	a.say("Commit %s, and every clone follows.", lineage.File)
	return nil
}

func (c *labelsAdoptCmd) list(a *app, p *evalrun.Project) error {
	orphans, err := p.Orphans()
	if err != nil {
		return err
	} else if c.JSON {
		return a.printJSON(map[string]any{"vanished": orphans})
	}
	for _, old := range orphans {
		a.say("%s  %s", old.Ref, old.Size())
	}
	if len(orphans) == 0 {
		a.say("No rule has vanished from this workspace.")
	} else {
		a.say("To give %[1]s the history of one of these: intutic labels adopt %[1]s OLD", c.Rule)
	}
	return nil
}

// warnOfForerunner offers the command to a rule that may have lost its history.
func (a *app) warnOfForerunner(book *labeling.Book) {
	if old, _ := lineage.Likeliest(book); old.Ref != "" {
		a.warnOf(advice.Errorf("%s", old).
			Next("if this is that rule: intutic labels adopt %s %s", book.Rule.ID, old.Ref))
	}
}
