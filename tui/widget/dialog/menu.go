package dialog

import (
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// Choice is one line of a menu. Why says why it cannot be chosen, or is "".
type Choice struct {
	Name, Note, Why string
	Do              func()
}

// Menu is a list to choose from.
type Menu struct {
	closer
	title   string
	choices []Choice
	list    draw.List
}

// NewMenu opens on the choice with that index.
func NewMenu(title string, at int, choices ...Choice) *Menu {
	return &Menu{title: title, choices: choices, list: draw.List{Cursor: at, Len: len(choices)}}
}

// View implements Dialog.
func (m *Menu) View(f *draw.Frame, r draw.Rect) {
	m.list.Draw(f, r.Centre(width, len(m.choices)+2), draw.Box{Title: draw.Title(m.title), Focus: true},
		func(i, w int) string {
			c := m.choices[i]
			if c.Why != "" {
				return draw.Spread(" "+draw.Faint(c.Name), draw.Faint(c.Why), w)
			}
			return draw.Spread(" "+c.Name, draw.Faint(c.Note), w)
		})
}

// Keys implements Dialog.
func (m *Menu) Keys() keys.Set {
	c := m.choices[m.list.Cursor]
	return append(keys.Set{
		keys.New("enter", "choose", "", m.closing(c.Do)).Unless(c.Why != "", c.Why),
		keys.New("esc q", "cancel", "", m.closing(nil)),
	}, keys.Moves(&m.list)...)
}
