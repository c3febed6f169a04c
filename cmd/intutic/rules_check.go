package main

import (
	"example.com/intutic/gatecore/assess"
	"example.com/intutic/gatecore/match"
	"example.com/intutic/gatecore/yamlfile"
)

type rulesCheckCmd struct {
	rulesFlags
	rootFlag
	jsonFlag
}

func (rulesCheckCmd) Help() string {
	return "Exits 1 when a file does not read or a fixture fails. No model is asked.\n\nExample:\n\n  intutic rules check --rules-dir ./my-rules"
}

func (c *rulesCheckCmd) Run(a *app) error {
	source, err := c.locate(a, c.source())
	if err != nil {
		return err
	}
	set, err := source.Load()
	if err != nil {
		return err
	}
	passed, failed := match.Fixtures(set.Catalog)
	problems := append(append([]*yamlfile.Problem{}, set.Problems...), failed...)
	if c.JSON {
		err = a.printJSON(map[string]any{"ok": len(problems) == 0, "rules": set.Summaries(a.home, true), "casesPassed": passed, "problems": problems})
	} else {
		a.printProblems("✗", problems)
		a.say("%s (%d enabled), %s passed, %s.", count(len(set.Entries), "rule"), len(set.Enabled()), count(passed, "fixture case"), count(len(problems), "problem"))
	}
	if err == nil && len(problems) > 0 {
		return errReported
	}
	return err
}

func (a *app) printProblems(sign string, problems []*yamlfile.Problem) {
	for _, p := range problems {
		a.say("%s %s  %s\n  → %s", sign, p.Place(), p.Cause, p.Next)
	}
}

// printCatalogLint says nothing of a workspace that has no YAML rules.
func (a *app) printCatalogLint(lint assess.Lint) {
	if len(lint.Rules)+len(lint.Problems) == 0 {
		return
	}
	for _, r := range lint.Rules {
		if r.Pins == nil {
			a.say("✓ %s:%d  %s  %s", r.File, r.Line, r.ID, r.Mode)
		} else {
			a.say("✓ %s:%d  %s  %s  %s  %s", r.File, r.Line, r.ID, r.Mode, r.RuleHash[:12], count(*r.Pins, "pin"))
		}
	}
	a.printProblems("✗", lint.Problems)
	a.printProblems("!", lint.Notes)
	a.say("%s, and %s that the hook runs without.", count(len(lint.Rules), "YAML rule"), count(len(lint.Problems), "unreadable file"))
}
