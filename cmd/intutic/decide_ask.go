package main

import (
	"errors"
	"os"

	"example.com/intutic/gatecore/judge/ask"
)

type askCmd struct {
	JSON bool `help:"Changes nothing: the output is always JSON."`
}

func (askCmd) Help() string {
	return `Reads {state, questions} on stdin, and optionally when, band, escalate, engine and budgetMs.
It runs no canary, checks no pin and logs nothing. A failure exits 1 and is printed as {failure: {code, status, message}}.

Example:

  echo '{"state":"rm -r ~","questions":{"deletes":{"type":"yes_no","ask":"Does this delete files?"}},"when":"deletes"}' | intutic decide ask`
}

func (askCmd) Run(a *app) error {
	var result ask.Result
	req, err := ask.ReadRequest(os.Stdin)
	if err == nil {
		result, err = ask.Run(a.ctx, a.home, req)
	}
	if err != nil {
		return errors.Join(err, a.printJSON(ask.Failure(err)))
	}
	return a.printJSON(result.JSON())
}
