package main

import (
	"os"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/gate"
)

type checkCmd struct {
	Stdin bool `help:"Read the request from stdin. Required."`
	JSON  bool `hidden:""` // the verdict is always JSON
}

func (checkCmd) Help() string {
	return "Prints one line of JSON and exits 0: the verdict is its outcome, allow, refuse or escalate.\n\n" +
		"Example:\n\n" +
		`  echo '{"v":1,"tool":"Bash","toolInput":{"command":"ls"},"budgetMs":5000}' | intutic decide check --stdin`
}

func (c *checkCmd) Run(a *app) error {
	decision := gate.Unavailable("decide check needs --stdin, and a request there")
	if c.Stdin {
		decision = gate.Check(a.ctx, a.home, os.Stdin, os.Stderr)
	}
	_, err := os.Stdout.Write(safetext.JSON(home.JSON(decision.Verdict(), "")))
	return err
}
