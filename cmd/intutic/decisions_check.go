package main

import (
	"fmt"
	"text/tabwriter"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/yamlrules/assess"
)

type decisionsCheckCmd struct {
	Config string `help:"The provider configuration." aliases:"decision-config" placeholder:"FILE"`
	rulesFlags
	engineFlag
	rootFlag
	jsonFlag
}

func (decisionsCheckCmd) Help() string {
	return "Reads no token and contacts nobody, so it does not show that the provider answers: " +
		"intutic decide test does.\n\n" +
		"Example:\n\n  intutic decisions check --config /etc/intutic/decisions.yaml --rules-dir ./my-rules"
}

func (c *decisionsCheckCmd) Run(a *app) error {
	source := c.source()
	source.Config, source.Local = c.Config, c.local()
	if !source.Answered() {
		return advice.Errorf("there is no configuration to check").
			Next("pass --config <file>, or --decision-engine local")
	}
	set, err := c.catalog(a, source)
	if err != nil {
		return err
	}
	rules := []assess.Summary{}
	for _, r := range set.Summaries(a.home, false) {
		if r.Kind == "decision" {
			rules = append(rules, r)
		}
	}
	engine := set.Engine(a.home, "").Config()
	if c.JSON {
		return a.printJSON(map[string]any{"local": source.Local, "endpoint": engine.URL, "model": engine.Model,
			"content": set.Config.Content, "configDigest": set.Config.Digest(), "rules": rules})
	}
	a.say("The configuration reads: %s content goes to %s, model %q. Nothing was contacted.",
		set.Config.Content, engine.URL, engine.Model)
	if len(rules) == 0 {
		a.warn("no decision: rule is enabled: set enabled: true in one")
		return nil
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tVIEW\tMODE\tMATCH\tDENY\tPINS")
	for _, r := range rules {
		deny := "-"
		if r.DenyThreshold > 0 {
			deny = fmt.Sprint(r.DenyThreshold)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%v\t%s\t%d\n", r.ID, r.View, r.Mode, r.MatchThreshold, deny, *r.Pins)
	}
	return table.Flush()
}
