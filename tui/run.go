package tui

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/advice"

	"example.com/intutic/tui/session"
	_ "example.com/intutic/tui/termquiet"
)

// Run opens the studio on the terminal, until it is quit or ctx ends. background is light, dark, or
// "" to ask the terminal.
func Run(ctx context.Context, o Options, background string) error {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return advice.Errorf("the studio needs a terminal").
			Next("in a script, use intutic labels and intutic decide eval")
	}
	if theme.Dumb() {
		return advice.Errorf("the studio cannot draw on a terminal with TERM=dumb").
			Next("set TERM to your terminal's type, or use intutic labels and intutic decide eval")
	}
	if background == "" && termenv.NewOutput(os.Stdout).HasDarkBackground() {
		background = "dark"
	}
	theme.Use(cmp.Or(background, "light"))
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	var program *tea.Program
	ready := make(chan struct{})
	m := New(ctx, o, func(then session.Then) {
		<-ready
		program.Send(then)
	})
	program = tea.NewProgram(&painter{Model: m, terminal: os.Stdout}, tea.WithAltScreen(), tea.WithMouseCellMotion(),
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(slowClock))
	close(ready)
	go m.Follow(ctx, func() {})
	_, err := program.Run()
	m.Remember(true)
	m.Work.Close()
	if ctx.Err() != nil {
		return nil
	}
	_, unsynced := o.Project.SyncNamed(ctx) // the last labels may not have gone yet
	return cmp.Or(err, unsynced)
}
