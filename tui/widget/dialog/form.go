package dialog

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// Field is one question of a form. With Options, it is a choice between them.
type Field struct {
	Name, Value, Hint string
	Options           []string
	// Offers are values to pick from instead of typing one, and About says where they come from.
	Offers []string
	About  string
}

// Form asks for a few values, and checks them as they are typed.
type Form struct {
	Title, Intro, Verb string
	Fields             []Field
	// Check, if set, says what is wrong with the values.
	Check  func(values []string) error
	Submit func(values []string)
	// Moved, if set, is called when the cursor goes to another field.
	Moved func(values []string)

	closer
	inputs []*Input
	at     int
	// insisted means that enter was pressed to get past something that is still missing.
	insisted bool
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

// isBlank reports whether a field waits to be typed in.
func (m *Form) isBlank(i int) bool { return m.Fields[i].Options == nil && m.input(i).Value() == "" }

// onlyUnfinished reports whether err comes of fields that are still blank, which is no mistake yet.
// It does if it is not what Check would say with some text in each of them.
func (m *Form) onlyUnfinished(values []string, err error) bool {
	filled := slices.Clone(values)
	for i := range filled {
		if m.isBlank(i) {
			filled[i] = "x"
		}
	}
	then := m.Check(filled)
	return then == nil || then.Error() != err.Error()
}

func (m *Form) moveTo(i int) {
	m.at = (i + len(m.Fields)) % len(m.Fields)
	if m.Moved != nil {
		values, _ := m.values()
		m.Moved(values)
	}
}

// Typing is always true: a form takes every key that it has not bound.
func (m *Form) Typing() bool { return true }

// Type takes a key that is not bound.
func (m *Form) Type(key tea.KeyMsg) {
	m.insisted = false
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
	above := draw.Stack(draw.Para(theme.Faint, m.Intro, w), rows)
	offers, picks := m.offers(w)
	lines := draw.Stack(above, offers, m.verdict(values, err, w))
	r = r.Centre(w+4, len(lines)+2)
	f.Box(r, draw.Box{Title: draw.Title(m.Title), Focus: true, Lines: lines})
	line := func(n int) draw.Rect { return draw.Rect{X: r.X, Y: r.Y + 1 + n, W: r.W, H: 1} }
	for i := range rows {
		f.OnClick(line(len(above)-len(rows)+i), func() { m.moveTo(i) })
	}
	for i, pick := range picks {
		f.OnClick(line(len(above)+2+i), pick)
	}
}

// verdict keeps its room, so that the form does not jump as it comes and goes.
func (m *Form) verdict(values []string, err error, width int) (lines []string) {
	switch {
	case m.Check == nil:
		return nil
	case err == nil:
		lines = []string{draw.Met(true) + draw.Faint(" ready")}
	case m.insisted || !m.onlyUnfinished(values, err):
		lines = draw.Trouble(err, width)
	}
	return append(lines, make([]string, max(0, 3-len(lines)))...)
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
	by := func(d int) func() { return func() { m.moveTo(m.at + d) } }
	values, err := m.values()
	enter := keys.New("enter", m.Verb, "", m.closing(func() { m.Submit(values) }))
	if err != nil {
		enter = keys.New("enter", "", "", func() {
			m.insisted = m.isBlank(m.at) || m.at == len(m.Fields)-1
			m.moveTo(m.at + 1)
		})
	}
	return slices.Concat(keys.Set{enter}, m.offerKeys(), keys.Set{
		keys.New("tab down", "next field", "", by(1)).Unless(len(m.Fields) == 1, "there is one field"),
		keys.New("shift+tab up", "", "", by(-1)),
		keys.New("esc", "cancel", "", m.closing(nil)),
	})
}
