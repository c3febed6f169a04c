package main

// decideEvidenceCommands are the decide subcommands that measure a rule.
type decideEvidenceCommands struct{}
