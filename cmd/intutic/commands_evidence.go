package main

// decideEvidenceCommands are the decide subcommands that measure a rule.
type decideEvidenceCommands struct {
	Test tryCmd  `cmd:"" help:"Ask a rule's questions about one call."`
	Eval evalCmd `cmd:"" help:"Explore a band, check a rule in CI, or register it and run it for a pin."`
}
