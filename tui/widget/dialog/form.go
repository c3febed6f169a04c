package dialog

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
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

// Field is one question of a form. With Options, it is a choice between them.
type Field struct {
	Name, Value, Hint string
	Options           []string
}

// Form asks for a few values, and checks them as they are typed.
type Form struct {
	Title, Intro, Verb string
	Fields             []Field
	// Check, if set, says what is wrong with the values.
	Check  func(values []string) error
	Submit func(values []string)

	closer
	inputs []*Input
	at     int
}

func (m *Form) input(i int) *Input {
	for _, field := range m.Fields[len(m.inputs):] {
		m.inputs = append(m.inputs, NewInput(field.Value, field.Hint))
	}
	return m.inputs[i]
}

func (m *Form) values() (values []string, err error) {
	for i, field := range m.Fields {
		values = append(values, field.Value)
		if field.Options == nil {
			values[i] = m.input(i).Value()
		}
	}
	if m.Check != nil {
		err = m.Check(values)
	}
	return values, err
}

// Typing is always true: a form takes every key that it has not bound.
func (m *Form) Typing() bool { return true }

// Type takes a key that is not bound.
func (m *Form) Type(key tea.KeyMsg) {
	field := &m.Fields[m.at]
	if field.Options == nil {
		m.input(m.at).Type(key)
		return
	}
	n, by := len(field.Options), map[tea.KeyType]int{tea.KeyLeft: -1, tea.KeyRight: 1, tea.KeySpace: 1}[key.Type]
	field.Value = field.Options[(slices.Index(field.Options, field.Value)+by+n)%n]
}

// View implements Dialog.
func (m *Form) View(f *draw.Frame, r draw.Rect) {
	w := min(r.W, max(width, r.W*2/3)) - 4
	values, err := m.values()
	var rows []string
	for i, field := range m.Fields {
		name, value := "  "+draw.Faint(field.Name), draw.Say(theme.Text, values[i])
		if i == m.at {
			name, value = theme.Focus.Bold(true).Render("▸ "+field.Name), m.input(i).View(w-13)
		} else if value == "" {
			value = draw.Faint(field.Hint)
		}
		if field.Options != nil {
			value = choices(field)
		}
		rows = append(rows, draw.Fit(name, 13)+value)
	}
	// The verdict keeps its room, so that the form does not jump as it comes and goes.
	var verdict []string
	if m.Check != nil {
		verdict = []string{draw.Met(true) + draw.Faint(" ready")}
		if err != nil {
			verdict = draw.Trouble(err, w)
		}
		verdict = append(verdict, make([]string, max(0, 3-len(verdict)))...)
	}
	above := draw.Stack(draw.Para(theme.Faint, m.Intro, w), rows)
	lines := draw.Stack(above, verdict)
	r = r.Centre(w+4, len(lines)+2)
	f.Box(r, draw.Box{Title: draw.Title(m.Title), Focus: true, Lines: lines})
	for i := range rows {
		f.OnClick(draw.Rect{X: r.X, Y: r.Y + 1 + len(above) - len(rows) + i, W: r.W, H: 1}, func() { m.at = i })
	}
}

func choices(field Field) (line string) {
	for _, option := range field.Options {
		if option == field.Value {
			line += theme.Title.Render("● "+option) + "  "
		} else {
			line += draw.Faint("○ "+option) + "  "
		}
	}
	return line
}

// Keys implements Dialog. Enter submits a form that is in order, and otherwise moves on.
func (m *Form) Keys() keys.Set {
	n := len(m.Fields)
	by := func(d int) func() { return func() { m.at = (m.at + d + n) % n } }
	values, err := m.values()
	enter := keys.New("enter", m.Verb, "", m.closing(func() { m.Submit(values) }))
	if err != nil {
		enter = keys.New("enter", "", "", by(1))
	}
	return keys.Set{enter, keys.New("tab down", "next field", "", by(1)).Unless(n == 1, "there is one field"),
		keys.New("shift+tab up", "", "", by(-1)), keys.New("esc", "cancel", "", m.closing(nil))}
}
