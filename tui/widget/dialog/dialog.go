// Package dialog has what opens over a screen: a page to read or confirm, a menu and a form.
// It is not public API.
package dialog

import (
	"fmt"

	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// Dialog takes every key until it is closed.
type Dialog interface {
	View(*draw.Frame, draw.Rect)
	Keys() keys.Set
	Closed() bool
}

// width suits a paragraph.
const width = 76

type closer struct{ closed bool }

func (c *closer) Closed() bool { return c.closed }

// closing closes the dialog, and then does something.
func (c *closer) closing(do func()) func() {
	return func() {
		c.closed = true
		if do != nil {
			do()
		}
	}
}

// Page is text that scrolls, with the actions that it asks about. Each of them closes it.
type Page struct {
	Title   string
	Lines   func(width int) []string
	Actions keys.Set
	// Full takes the screen's whole width.
	Full bool

	closer
	lines            []string
	drawnAt          int
	top, rows, total int
}

// Confirm is a page whose one action is on enter.
func Confirm(title, verb string, lines func(width int) []string, do func()) *Page {
	return &Page{Title: title, Lines: lines, Actions: keys.Set{keys.New("enter y", verb, "", do)}}
}

func (p *Page) scroll(by int) { p.top = max(0, min(p.top+by, p.total-p.rows)) }

// View implements Dialog.
func (p *Page) View(f *draw.Frame, r draw.Rect) {
	w := min(r.W, width)
	if p.Full {
		w = r.W
	}
	if p.drawnAt != w {
		p.lines, p.drawnAt = p.Lines(w-4), w
	}
	r = r.Centre(w, len(p.lines)+2)
	p.rows, p.total = r.Inner().H, len(p.lines)
	p.scroll(0)
	box := draw.Box{Title: draw.Title(p.Title), Focus: true, Lines: p.lines[p.top:]}
	if p.total > p.rows {
		box.Foot = draw.Faint(fmt.Sprintf("lines %d–%d of %d", p.top+1, p.top+p.rows, p.total))
	}
	f.Box(r, box)
	f.On(r, func(at draw.Pointer) { p.scroll(3 * at.Wheel) })
}

// Keys implements Dialog.
func (p *Page) Keys() (set keys.Set) {
	for _, action := range p.Actions {
		action.Do = p.closing(action.Do)
		set = append(set, action)
	}
	leave := keys.New("esc q enter ?", "close", "", p.closing(nil))
	if set != nil {
		leave = keys.New("esc q n", "cancel", "", p.closing(nil))
	}
	by := func(n int) func() { return func() { p.scroll(n) } }
	return append(set, leave,
		keys.New("down j", "scroll", "", by(1)).Unless(p.total <= p.rows, "it is all on screen"),
		keys.New("up k", "", "", by(-1)),
		keys.New("pgdown space", "", "", by(p.rows)), keys.New("pgup", "", "", by(-p.rows)),
		keys.New("home g", "", "", by(-p.total)), keys.New("end G", "", "", by(p.total)))
}
