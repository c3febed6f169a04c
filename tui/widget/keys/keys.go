// Package keys describes what keys do. One record feeds the key press, the footer and the help
// screen. It is not public API.
package keys

import (
	"cmp"
	"slices"
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/tui/widget/draw"
)

// Binding is one action.
type Binding struct {
	// Keys are Bubble Tea's names; the first is the one shown.
	Keys []string
	// Short is for the footer, where a binding without one does not appear.
	Short, Long string
	// Why says why it cannot be used now, or is "".
	Why string
	Do  func()

	shown string
}

// New binds keys, which are separated by spaces.
func New(names, short, long string, do func()) Binding {
	return Binding{Keys: strings.Fields(names), Short: short, Long: long, Do: do}
}

// Unless disables the binding while a condition holds. The first reason given stands.
func (b Binding) Unless(holds bool, why string) Binding {
	if holds && b.Why == "" {
		b.Why = why
	}
	return b
}

// Hint puts the binding in the footer under other words, to stand for a pair of keys.
func (b Binding) Hint(shown, short string) Binding {
	b.shown, b.Short = shown, short
	return b
}

// Hidden keeps the binding out of the footer while a condition holds.
func (b Binding) Hidden(holds bool) Binding {
	if holds {
		b.Short = ""
	}
	return b
}

var glyphs = strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→")

// Set is the bindings of a screen, the most useful first.
type Set []Binding

// Find gives the first binding of a key.
func (s Set) Find(key string) (Binding, bool) {
	if i := slices.IndexFunc(s, func(b Binding) bool { return slices.Contains(b.Keys, key) }); i >= 0 {
		return s[i], true
	}
	return Binding{}, false
}

// Moves are the keys of a list.
func Moves(l *draw.List) Set {
	by := func(n int) func() { return func() { l.Move(n) } }
	return Set{
		New("down j", "", "next", by(1)), New("up k", "", "previous", by(-1)),
		New("pgdown", "", "a page on", by(l.Page())), New("pgup", "", "a page back", by(-l.Page())),
		New("home g", "", "first", by(-l.Len)), New("end G", "", "last", by(l.Len)),
	}
}

func (b Binding) hint() string {
	return theme.Focus.Bold(true).Render(cmp.Or(b.shown, glyphs.Replace(b.Keys[0]))) + " " + theme.Faint.Render(b.Short)
}

// Footer draws the usable bindings that fit, and then all of last. Each can be clicked.
func Footer(f *draw.Frame, r draw.Rect, set, last Set) {
	room := r.W
	for _, b := range last {
		room -= draw.Width(b.hint()) + 2
	}
	line := ""
	for i, b := range slices.Concat(set, last) {
		hint, x := b.hint(), draw.Width(line)
		if b.Short == "" || b.Why != "" || i < len(set) && x+draw.Width(hint)+2 > room {
			continue
		}
		f.OnClick(draw.Rect{X: r.X + x + 1, Y: r.Y, W: draw.Width(hint), H: 1}, b.Do)
		line += " " + hint + " "
	}
	f.Put(r, line)
}

// Sheet lists every binding that has a description.
func (s Set) Sheet(width int) (lines []string) {
	for _, b := range s {
		key := draw.Fit(theme.Focus.Bold(true).Render(glyphs.Replace(strings.Join(b.Keys, " "))), 12)
		if b.Why == "" || b.Long == "" {
			lines = append(lines, draw.Hang(key, theme.Text, b.Long, width)...)
		} else {
			lines = append(lines, draw.Hang(key, theme.Faint, b.Long+" (not now: "+b.Why+")", width)...)
		}
	}
	return lines
}
