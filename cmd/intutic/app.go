package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/base/safetext"
)

// app is what every command runs with.
type app struct {
	ctx  context.Context
	home home.Home
	// out and err escape whatever could drive the terminal, so no command has to.
	out, err io.Writer
}

func newApp(ctx context.Context, h home.Home) *app {
	theme.Use(os.Getenv("INTUTIC_THEME")) // asking the terminal could stall a script
	return &app{ctx, h, safetext.Writer(os.Stdout), safetext.Writer(os.Stderr)}
}

// say prints one line.
func (a *app) say(format string, args ...any) { fmt.Fprintf(a.out, format+"\n", args...) }

// warn prints one line on stderr, where it does not disturb --json.
func (a *app) warn(format string, args ...any) { fmt.Fprintf(a.err, "warning: "+format+"\n", args...) }

// warnOf prints an error that the command outlives.
func (a *app) warnOf(err error) { a.warn("%s", pointed(advice.Of(err))) }

// confirm asks the person at the terminal. Where there is none, the answer is no.
func (a *app) confirm(format string, args ...any) bool {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stderr.Fd()) {
		return false
	}
	fmt.Fprintf(a.err, format+" [y/N] ", args...)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-a.ctx.Done():
		return false
	}
}

// pointed puts an arrow before each thing to try.
func pointed(problem advice.Problem) string {
	return strings.Join(append([]string{problem.Cause}, problem.Steps...), "\n  → ")
}

var count = measure.Count

func (a *app) printJSON(v any) error {
	_, err := os.Stdout.Write(safetext.JSON(home.JSON(v, "  ")))
	return err
}

type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

type rootFlag struct {
	Workspace string `help:"The folder that holds .intutic/sops. Default: the one that you are in, else the one recorded last." placeholder:"DIR"`
}
