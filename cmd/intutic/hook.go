package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/gate/hook"
	"example.com/intutic/gatecore/harness"
)

type hookCmd struct {
	Answer    answerCmd    `cmd:"" name:"run" default:"withargs" help:"Answer the event on stdin. The word run may be left out."`
	Install   installCmd   `cmd:"" help:"The same as gates install."`
	Uninstall uninstallCmd `cmd:"" help:"The same as gates uninstall."`
	Status    statusCmd    `cmd:"" help:"The same as gates status."`
}

func (hookCmd) Help() string { return answerCmd{}.Help() }

type answerCmd struct {
	Event   string `arg:"" optional:"" help:"The harness's name for the event, or pre-tool, post-tool or session-start. Default: the one in the payload, else pre-tool."`
	Harness string `help:"The harness that sends the payload on stdin." aliases:"agent" required:"" placeholder:"ID" predictor:"harness"`
	hookRuleFlags

	// misuse is why the command line did not parse.
	misuse error
}

func (answerCmd) Help() string {
	return "Example:\n\n  echo '{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}' | intutic hook " +
		"--harness claude-code"
}

// parseHook recognises a harness's command line, and parses it without the rest of the tree.
func parseHook(args []string) (c answerCmd, homeDir string, ok bool) {
	forPeople := func(arg string) bool {
		return slices.Contains([]string{"run", "install", "uninstall", "status", "-h", "--help"}, arg)
	}
	if len(args) < 2 || args[0] != "hook" || slices.ContainsFunc(args, forPeople) {
		return c, "", false
	}
	if c, homeDir, ok := parseInstalled(args[1:]); ok {
		return c, homeDir, true
	}
	var line struct {
		Answer answerCmd `embed:""`
		Home   string
	}
	if _, err := kong.Must(&line).Parse(args[1:]); err != nil {
		line.Answer.misuse = advice.About(err).Next("see intutic hook --help")
	}
	return line.Answer, line.Home, true
}

// parseInstalled reads the line that gates install writes, --harness ID [EVENT] [--home DIR],
// without the cost of building even a small parser.
func parseInstalled(args []string) (c answerCmd, homeDir string, ok bool) {
	if n := len(args); n >= 2 && args[n-2] == "--home" {
		homeDir, args = args[n-1], args[:n-2]
	}
	if len(args) == 3 {
		c.Event, args = args[2], args[:2]
	}
	if len(args) != 2 || args[0] != "--harness" {
		return c, "", false
	}
	c.Harness = args[1]
	return c, homeDir, !slices.ContainsFunc([]string{c.Harness, c.Event, homeDir}, func(value string) bool {
		return strings.HasPrefix(value, "-")
	})
}

func (c *answerCmd) Run(a *app) error { return c.run(a.home.Dir) }

func (c *answerCmd) run(homeDir string) error {
	reply, err := c.reply(homeDir)
	if err != nil {
		exitCode(err, os.Stderr)
		return exitStatus(2) // most harnesses run the call after exit 1
	}
	fmt.Fprint(os.Stdout, reply.Stdout)
	fmt.Fprint(os.Stderr, reply.Stderr)
	return exitStatus(reply.Exit)
}

func (c *answerCmd) reply(homeDir string) (reply harness.Reply, err error) {
	if c.misuse != nil {
		return reply, c.misuse
	}
	h, err := harness.Find(c.Harness)
	if err != nil {
		return reply, err
	}
	at, err := home.Find(homeDir)
	if err != nil {
		return reply, err
	}
	return hook.Run(at, h, c.Event, os.Stdin, c.options()), nil
}
