package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/gatecore/hook"
)

type hookCmd struct {
	Harness string `help:"The harness that sends the payload on stdin." aliases:"agent" required:"" placeholder:"ID"`
}

func (hookCmd) Help() string {
	return "Example:\n\n  echo '{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}' | intutic hook --harness claude-code"
}

// parseHook recognises the command line that gates install writes. Any other goes to kong.
func parseHook(args []string) (c hookCmd, homeDir string, ok bool) {
	if len(args) == 0 || args[0] != "hook" {
		return c, "", false
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.Harness, "harness", "", "")
	flags.StringVar(&homeDir, "home", "", "")
	ok = flags.Parse(args[1:]) == nil && flags.NArg() == 0 && c.Harness != ""
	return c, homeDir, ok
}

func (c *hookCmd) Run(a *app) error { return c.run(a.home.Dir) }

func (c *hookCmd) run(homeDir string) error {
	h, err := harness.Find(c.Harness)
	var at home.Home
	if err == nil {
		at, err = home.Find(homeDir)
	}
	if err != nil {
		exitCode(err, os.Stderr)
		return exitStatus(2) // most harnesses run the call after exit 1
	}
	reply := hook.Run(at, h, os.Stdin)
	fmt.Fprint(os.Stdout, reply.Stdout)
	fmt.Fprint(os.Stderr, reply.Stderr)
	return exitStatus(reply.Exit)
}
