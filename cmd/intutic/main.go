// Intutic runs rules that a self-hosted model judges on AI agents' tool calls, and measures them
// before they may block anything. See the README, or run intutic --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/base/safetext"
)

type cli struct {
	Home string `help:"Keep settings, logs, pins and the store here instead of ~/.intutic (also INTUTIC_HOME)." placeholder:"DIR"`

	ShowVersion kong.VersionFlag `name:"version" help:"Print the version."`

	Workbench workbenchCommands `embed:""`
	Gate      gateCommands      `embed:""`
	Catalog   catalogCommands   `embed:""`
	Decide    struct {
		Rules    decideRuleCommands     `embed:""`
		Evidence decideEvidenceCommands `embed:""`
	} `cmd:"" help:"Check, try and evaluate rules, and set up their engine."`

	Completion completionCmd `cmd:"" help:"Print a shell's script for completing commands and flags."`
	Version    versionCmd    `cmd:"" help:"Print the version."`
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// A hook runs before every tool call, and building the command tree would double its time.
	if hook, homeDir, ok := parseHook(args); ok {
		return exitCode(hook.run(homeDir), os.Stderr)
	}
	// The collector first runs at twice the live heap. This block is never touched, so it takes no
	// memory itself, and spares a short command a dozen collections.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	var c cli
	parser := newParser(&c)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	if args[0] == "completion" {
		completeLine(parser)
	}
	command, err := parser.Parse(quotedFilters(args))
	if err != nil {
		return exitCode(misused(err), os.Stderr)
	}
	h, err := home.Find(c.Home)
	if err != nil {
		return exitCode(err, os.Stderr)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	return exitCode(command.Run(newApp(ctx, h)), os.Stderr)
}

// misused says what to do about a wrong command line.
func misused(err error) error {
	command := "intutic"
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context.Selected() != nil {
		command = parse.Context.Selected().FullPath()
	}
	if command == "intutic labels list" && strings.Contains(err.Error(), "unknown flag") {
		err = advice.About(err).Next(dashedTerm)
	}
	return advice.About(err).Next("see %s --help", command)
}

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// errReported is a failed check whose findings are on stdout.
const errReported = exitStatus(1)

// exitCode prints an error. It gives the status to exit with.
func exitCode(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(safetext.Writer(stderr), "intutic: "+pointed(advice.Of(err)))
	return 1
}
