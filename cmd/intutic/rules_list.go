package main

type rulesListCmd struct {
	All bool `help:"Include the disabled rules."`
	rulesFlags
	rootFlag
	jsonFlag
}

func (rulesListCmd) Help() string {
	return "Prints one id a line, in the order that the rules run.\n\nExample:\n\n" +
		"  intutic rules list --rules-dir ./my-rules --json"
}

func (c *rulesListCmd) Run(a *app) error {
	set, err := c.catalog(a, c.source())
	if err != nil {
		return err
	}
	rules := set.Summaries(a.home, c.All)
	if c.JSON {
		return a.printJSON(map[string]any{"rules": rules})
	}
	for _, r := range rules {
		a.say("%s", r.ID)
	}
	if len(rules) == 0 {
		a.warn("no rule is enabled: set enabled: true in one, or see them with --all")
	}
	return nil
}
