// Package label is the studio's first step: queues of calls, labelled with one key each.
// It is not public API.
package label

import (
	"maps"
	"slices"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

// Screen is the Label step.
type Screen struct {
	*session.Session
	list draw.List
	// rows are call ids. Those down to the cursor stay put, whatever arrives; the rest follow the queue.
	rows []int64
	// twin is the group of the call under the cursor.
	twin int64
	// selected are the calls that the next label goes to, instead of the cursor's.
	selected map[int64]bool
	// search is the line being typed, or nil.
	search *dialog.Input
	filter queue.Filter
	// badFilter is why the search does not read.
	badFilter error
	// shown and answers are what rows were made from.
	shown   view
	answers int
	// widened means that the search chose the queue.
	widened bool
	// sweeper takes the step over while the reviewer sweeps.
	sweeper *sweeper
}

type view struct {
	fresh         bool
	queue, search string
}

// New opens the step.
func New(s *session.Session) *Screen { return &Screen{Session: s, selected: map[int64]bool{}} }

func (m *Screen) queue() queue.Queue { return queue.Of(m.Place.Fresh, m.Place.Queue) }

// Sync implements session.Screen.
func (m *Screen) Sync() {
	if m.sweeper != nil {
		m.sweeper.Sync()
		return
	}
	if want := (view{m.Place.Fresh, m.queue().Name, m.Place.Search}); want != m.shown {
		m.shown = want
		m.filter, m.badFilter = queue.ParseFilter(want.search)
		m.rows, m.list.Cursor = nil, 0
		clear(m.selected)
		m.refill()
		m.resume()
	} else if m.answers != m.Answers {
		m.refill()
	}
	if item := m.current(); item != nil && (item.ID != m.Place.Call || item.Twin != m.twin) {
		m.Place.Call, m.twin = item.ID, item.Twin
		m.Hold(item.ID)
	}
	if m.badFilter == nil {
		m.Reach(m.queue(), m.filter, m.shown.search)
	}
}

// resume goes back to the remembered call. A queue that answers order may have moved it far down
// since, past calls that would then never come up, so there it is put first.
func (m *Screen) resume() {
	at := slices.Index(m.rows, m.Place.Call)
	if at > 0 && m.queue().Open() && !m.Place.Fresh {
		m.rows, at = slices.Insert(slices.Delete(m.rows, at, at+1), 0, m.Place.Call), 0
	}
	m.list.Cursor = max(0, at)
}

// refill orders the calls below the cursor afresh.
func (m *Screen) refill() {
	m.answers = m.Answers
	inPool := func(id int64) bool { return m.Item(id) != nil && m.Item(id).Fresh == m.shown.fresh }
	maps.DeleteFunc(m.selected, func(id int64, _ bool) bool { return !inPool(id) })
	m.followTwin()
	kept, has := []int64{}, map[int64]bool{}
	for i, id := range m.rows[:min(len(m.rows), m.list.Cursor+1)] {
		if inPool(id) && !has[id] {
			kept, has[id] = append(kept, id), true
		} else if i < m.list.Cursor {
			m.list.Cursor--
		}
	}
	// Past the last row the cursor has no call to keep, so it takes the first that arrives.
	m.list.Cursor = min(m.list.Cursor, len(kept))
	for _, i := range m.queue().Pick(m.Desk.Judge(), m.Desk.Items, m.filter) {
		if id := m.Desk.Items[i].ID; !has[id] {
			kept = append(kept, id)
		}
	}
	m.setRows(kept)
}

// followTwin keeps the cursor on its call when a labelled or more exact twin has come to stand for it.
func (m *Screen) followTwin() {
	if m.list.Cursor >= len(m.rows) || m.current() != nil {
		return
	}
	if i := slices.IndexFunc(m.Desk.Items, func(item labeling.Item) bool { return item.Twin == m.twin }); i >= 0 {
		m.rows[m.list.Cursor] = m.Desk.Items[i].ID
	}
}

// setRows leaves a place after the last call, so that a key too many relabels nothing.
func (m *Screen) setRows(rows []int64) {
	m.rows = rows
	m.list.Resize(len(rows) + 1)
}

// current is the call under the cursor, or nil at the end of the queue.
func (m *Screen) current() *labeling.Item {
	if m.list.Cursor >= len(m.rows) {
		return nil
	}
	return m.Item(m.rows[m.list.Cursor])
}

// handled reports whether a call has been labelled or skipped, or is about to be.
func (m *Screen) handled(id int64) bool {
	item := m.Item(id)
	return item.Touched() || item.Skipped || m.Saving[id] > 0
}

// jump puts the cursor on a call of this pool, adding a row for it if it has none.
func (m *Screen) jump(id int64) {
	if item := m.Item(id); item == nil || item.Fresh != m.shown.fresh {
		return
	}
	if at := slices.Index(m.rows, id); at >= 0 {
		m.list.Cursor = at
		return
	}
	m.setRows(slices.Insert(m.rows, m.list.Cursor, id))
}

// advance moves to the next call. The queues of open calls pass over those that a label of many has dealt with.
func (m *Screen) advance() {
	for m.list.Move(1); m.queue().Open() && m.list.Cursor < len(m.rows) && m.handled(m.rows[m.list.Cursor]); {
		m.list.Move(1)
	}
}
