package tui

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"example.com/intutic/gatecore/base/advice"

	"example.com/intutic/tui/session"
	_ "example.com/intutic/tui/termquiet"
)

// Run opens the studio on the terminal, until it is quit or ctx ends. theme is light, dark, or
// "" to ask the terminal.
func Run(ctx context.Context, o Options, theme string) error {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return advice.Errorf("the studio needs a terminal").
			Next("in a script, use intutic labels and intutic decide eval")
	}
	lipgloss.SetHasDarkBackground(theme == "dark" || theme == "" && termenv.NewOutput(os.Stdout).HasDarkBackground())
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
	return err
}
