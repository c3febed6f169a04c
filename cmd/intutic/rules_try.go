package main

import (
	"fmt"
	"os"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/safetext"

	"example.com/intutic/gatecore/yamlrules/assess"
)

// rulesTestCmd is not in rules_test.go, a name that Go keeps for tests.
type rulesTestCmd struct {
	Fixture      string   `help:"NDJSON events, such as --emit events writes; - is stdin." required:"" placeholder:"FILE"`
	Expect       []string `help:"Exit 1 unless this rule matches; may be repeated." placeholder:"ID"`
	ExpectNone   bool     `help:"Exit 1 if any rule matches."`
	RequireMatch bool     `help:"Exit 1 if no rule matches."`
	rulesFlags
	rootFlag
	jsonFlag
}

func (rulesTestCmd) Help() string {
	return "Prints a rule's id and an event's for each match. It skips decision: rules: " +
		"try those with intutic decide test.\n\n" +
		"Example:\n\n  intutic rules test --fixture events.ndjson --expect acme.force_push"
}

func (c *rulesTestCmd) Run(a *app) error {
	set, err := c.catalog(a, c.source())
	if err != nil {
		return err
	}
	events := os.Stdin
	if c.Fixture != "-" {
		events, err = os.Open(c.Fixture)
		if err != nil {
			return advice.About(err).Next("pass --fixture a file with one JSON event a line")
		}
		defer events.Close()
	}
	matches, warnings, err := assess.Stream(set.Enabled(), c.Fixture, events)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.warnOf(warning)
	}
	unmet := assess.Expectation{Rules: c.Expect, None: c.ExpectNone, Some: c.RequireMatch}.Check(set.Catalog, matches)
	rows := []map[string]string{}
	for _, m := range matches {
		rows = append(rows, map[string]string{"ruleId": m.Entry.ID, "eventId": m.Event.ID})
		if !c.JSON {
			fmt.Printf("%s\t%s\n", m.Entry.ID, safetext.Line(m.Event.ID))
		}
	}
	if c.JSON {
		if err := a.printJSON(map[string]any{"ok": unmet == nil, "matches": rows}); err != nil {
			return err
		}
	}
	return unmet
}
