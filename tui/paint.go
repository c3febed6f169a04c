package tui

import (
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// painter writes each frame as soon as it is made. Bubble Tea writes on a clock, which either delays
// every key or keeps an idle studio awake. So that clock runs slowly, and has only the first row.
type painter struct {
	tea.Model
	terminal io.Writer
	width    int
	// shown are the rows that the terminal has.
	shown []string
}

// slowClock is in frames a second.
const slowClock = 2

// Update implements tea.Model. Bubble Tea also sends the size when it gets the terminal back from an editor.
func (p *painter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		p.width, p.shown = size.Width, nil
	}
	var command tea.Cmd
	p.Model, command = p.Model.Update(msg)
	return p, command
}

// View implements tea.Model.
func (p *painter) View() string {
	rows := strings.Split(p.Model.View(), "\n")
	var changes strings.Builder
	for y, row := range rows {
		if y < len(p.shown) && row == p.shown[y] {
			continue
		}
		changes.WriteString(ansi.CursorPosition(1, y+1))
		// Erasing after a full row would take its last cell too.
		if ansi.StringWidth(row) < p.width {
			changes.WriteString(row + ansi.EraseLineRight)
		} else {
			changes.WriteString(ansi.Truncate(row, p.width, ""))
		}
	}
	if changes.Len() > 0 {
		_, _ = io.WriteString(p.terminal, changes.String()) // a terminal that is gone ends the input too
	}
	p.shown = rows
	return rows[0]
}
