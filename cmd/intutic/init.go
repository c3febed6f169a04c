package main

import (
	"path/filepath"

	"example.com/intutic/gatecore/policy/sop"
)

type initCmd struct {
	Workspace string `help:"The project's folder." default:"." placeholder:"DIR"`
	jsonFlag
}

func (initCmd) Help() string { return "Example:\n\n  cd my-project && intutic init" }

func (c *initCmd) Run(a *app) error {
	root, err := filepath.Abs(c.Workspace)
	if err != nil {
		return err
	}
	w, wroteExample, err := sop.Init(root)
	if err != nil {
		return err
	}
	if err := a.home.RecordWorkspace(root); err != nil {
		return err
	}
	if c.JSON {
		return a.printJSON(map[string]any{"workspace": root, "wroteExample": wroteExample, "rules": len(w.Rules())})
	}
	if wroteExample {
		a.say("Wrote an example rule to %s.", w.Abs(sop.ExampleName))
	}
	a.say("The workspace is %s, with %s.", root, count(len(w.Rules()), "rule"))
	a.say("\nNext:\n  intutic decide configure --model <model>\n  intutic gates install --harness claude-code\n  intutic studio")
	return nil
}
