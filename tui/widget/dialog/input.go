package dialog

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
)

// Input is one line being typed.
type Input struct{ model textinput.Model }

// NewInput starts a line. Its cursor does not blink, so that an idle studio draws nothing.
func NewInput(value, hint string) *Input {
	m := textinput.New()
	m.Prompt, m.Placeholder, m.PlaceholderStyle = "", hint, theme.Faint
	m.Cursor.SetMode(cursor.CursorStatic)
	m.SetValue(safetext.Line(value))
	m.Focus()
	return &Input{m}
}

// Type takes a key or a paste.
func (in *Input) Type(key tea.KeyMsg) {
	if key.Paste {
		key.Runes = []rune(strings.TrimSpace(string(key.Runes)))
	}
	key.Runes = []rune(safetext.Line(string(key.Runes)))
	in.model, _ = in.model.Update(key)
}

// Value is the text, trimmed.
func (in *Input) Value() string { return strings.TrimSpace(in.model.Value()) }

// View draws the line with its cursor.
func (in *Input) View(width int) string {
	if in.model.Width != width-1 {
		in.model.Width = width - 1
		at := in.model.Position()
		in.model.SetCursor(0)
		in.model.SetCursor(at)
	}
	return in.model.View()
}
