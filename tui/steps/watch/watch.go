// Package watch is the studio's sixth step: what the gate is doing with a rule now.
// It is not public API.
package watch

import (
	"context"
	"slices"

	"example.com/intutic/evalrun"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

// Screen is the Watch step.
type Screen struct {
	*session.Session
	live  evalrun.Live
	list  draw.List
	loads int
	// moved means that another call has come under the cursor by itself, and may not have been read.
	moved bool
}

// New opens the step.
func New(s *session.Session) *Screen { return &Screen{Session: s} }

// Sync implements session.Screen.
func (m *Screen) Sync() {
	m.moved = m.moved && m.list.Cursor == 0
	if m.loads == m.Loads {
		return
	}
	d := m.Desk
	m.loads = m.Loads
	m.Work.InOrder(func(context.Context) session.Then {
		live, err := evalrun.Lately(d.Scorer, d.Model.Digest)
		return func() {
			if !m.Failed("The decisions do not open", err) {
				m.show(live)
			}
		}
	})
}

// show follows the newest decision while the cursor is at the top, and otherwise stays on its row.
func (m *Screen) show(live evalrun.Live) {
	if m.list.Len > 0 && len(live.Decisions) > 0 {
		was := m.live.Decisions[m.list.Cursor]
		if m.list.Cursor > 0 {
			m.list.Cursor = max(0, slices.IndexFunc(live.Decisions, func(d labeling.Decision) bool {
				return d.Sighting == was.Sighting
			}))
		}
		m.moved = m.moved || live.Decisions[m.list.Cursor].Item.ID != was.Item.ID
	}
	m.live = live
	m.list.Resize(len(live.Decisions))
}

// item is a decision's call, with its labels and answers if the desk has it.
func (m *Screen) item(i int) *labeling.Item {
	logged := &m.live.Decisions[i].Item
	if item := m.Item(logged.ID); item != nil && !item.Fresh {
		return item
	}
	return logged
}

func (m *Screen) call() panels.Call {
	return panels.Call{Item: *m.item(m.list.Cursor), Judge: m.Desk.Judge()}
}

// Keys implements session.Screen.
func (m *Screen) Keys() (set keys.Set) {
	if m.InDemo() {
		set = append(set,
			keys.New("t", "send traffic", "put a few example calls through the demo's gate", m.sendTraffic))
	}
	onCall := func(names, short, long string, do func()) keys.Binding {
		return keys.New(names, short, long, do).Unless(m.list.Len == 0, "no decision is listed")
	}
	return slices.Concat(set, keys.Set{
		onCall("enter", "open", "read the call under the cursor", func() { m.Show(m.call().Page()) }),
		onCall("a", "allow", "label it allow", func() { m.label(labeling.Allow) }),
		onCall("r", "refuse", "label it refuse", func() { m.label(labeling.Refuse) }),
		keys.New("u", "undo", "take back your last label", func() {
			m.Undo(m.saved("undone"))
		}),
	}, keys.Moves(&m.list))
}

func (m *Screen) label(label labeling.Label) {
	items := []labeling.Item{*m.item(m.list.Cursor)}
	save := func() {
		m.Save(items, func(b *labeling.Book) (labeling.Changes, error) {
			return b.Label(items, label, labeling.Queued, "")
		}, m.saved("saved "+string(label)))
	}
	if !m.moved {
		save()
		return
	}
	page := m.call().Page()
	page.Title = "The list has moved. Label this call?"
	page.Actions = keys.Set{keys.New("enter y", string(label), "", save)}
	m.Show(page)
}

func (m *Screen) saved(said string) func(labeling.Changes) {
	return func(changes labeling.Changes) {
		m.Say("%s", said)
		if len(changes) == 0 {
			m.Warn("there is nothing to undo")
		}
		m.Reload(false)
	}
}

func (m *Screen) sendTraffic() {
	m.Work.Do(func(ctx context.Context) session.Then {
		err := m.Traffic(ctx)
		return func() {
			m.Failed("The traffic was not sent", err)
			m.Pull()
		}
	})
}
