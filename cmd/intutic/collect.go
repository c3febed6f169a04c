package main

import (
	"fmt"

	"example.com/intutic/gatecore/yamlrules/collect"
)

type collectCmd struct {
	Addr string `help:"The loopback address to listen on." default:"127.0.0.1:4318" placeholder:"HOST:PORT"`
	passiveFlags
}

func (collectCmd) Help() string {
	return "Takes OTLP/HTTP protobuf at /v1/logs until Ctrl-C, and blocks nothing. " +
		"Exits 1 if any record was lost.\n\n" +
		"Example:\n\n  intutic collect --rules-dir ./my-rules --decision-engine local --output-file findings.ndjson"
}

func (c *collectCmd) Run(a *app) error {
	rules, err := c.passive(a)
	if err != nil {
		return err
	}
	l, err := collect.Listen(c.Addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.err, "Listening on http://%s/v1/logs with %s.\n", l.Addr(), count(len(rules.Enabled()), "rule"))
	return collect.Serve(a.ctx, l, rules)
}
