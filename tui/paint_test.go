package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// echo shows the last text that it was sent.
type echo string

func (e echo) Init() tea.Cmd { return nil }
func (e echo) View() string  { return string(e) }

func (e echo) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if text, ok := msg.(string); ok {
		return echo(text), nil
	}
	return e, nil
}

func TestOnlyChangedRowsArePaintedUntilTheTerminalIsResized(t *testing.T) {
	var terminal strings.Builder
	p := &painter{Model: echo("head\nab"), terminal: &terminal}
	for _, step := range []struct {
		msg  tea.Msg
		want string
	}{
		{tea.WindowSizeMsg{Width: 4}, "\x1b[Hhead\x1b[2;1Hab\x1b[K"},
		{"head\nab", ""},
		{"head\nlonger", "\x1b[2;1Hlong"},
		{tea.WindowSizeMsg{Width: 4}, "\x1b[Hhead\x1b[2;1Hlong"},
	} {
		terminal.Reset()
		p.Update(step.msg)
		if first := p.View(); first != "head" || terminal.String() != step.want {
			t.Errorf("after %q: wrote %q and left %q to Bubble Tea", step.msg, terminal.String(), first)
		}
	}
}
