package main

// catalogCommands work on the YAML rules: expr:, sequence: and decision:.
type catalogCommands struct {
	Rules struct {
		Check rulesCheckCmd `cmd:"" help:"Load the YAML rules and run their fixtures."`
		List  rulesListCmd  `cmd:"" help:"List the enabled YAML rules."`
		Test  rulesTestCmd  `cmd:"" help:"Run the expr: and sequence: rules on a file of events."`
	} `cmd:"" help:"Check, list and try YAML rules."`
	Decisions struct {
		Check decisionsCheckCmd `cmd:"" help:"Check a provider configuration against the decision: rules, offline."`
	} `cmd:"" help:"Check what answers decision: rules."`
	Scan    scanCmd    `cmd:"" help:"Run the YAML rules on agents' transcripts, and keep the calls for labelling."`
	Collect collectCmd `cmd:"" help:"Run the YAML rules on agents' OpenTelemetry logs."`
}
