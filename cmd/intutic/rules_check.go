package main

import (
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

type rulesCheckCmd struct {
	rulesFlags
	rootFlag
	jsonFlag
}

func (rulesCheckCmd) Help() string {
	return "Exits 1 when a file does not read or a fixture fails. No model is asked.\n\nExample:\n\n" +
		"  intutic rules check --rules-dir ./my-rules"
}

func (c *rulesCheckCmd) Run(a *app) error {
	source, err := c.locate(a, c.source())
	if err != nil {
		return err
	}
	set, err := source.Load(a.home)
	if err != nil {
		return err
	}
	passed, failed := assess.Fixtures(set.Catalog)
	problems := append(append([]*yamlfile.Problem{}, set.Problems...), failed...)
	if c.JSON {
		err = a.printJSON(map[string]any{
			"ok":          len(problems) == 0,
			"rules":       set.Summaries(a.home, true),
			"casesPassed": passed,
			"problems":    problems,
		})
	} else {
		a.printProblems("✗", problems)
		a.say("%s (%d enabled), %s passed, %s.", count(len(set.Entries), "rule"), len(set.Enabled()),
			count(passed, "fixture case"), count(len(problems), "problem"))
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
