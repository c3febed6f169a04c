package label

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/callview"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

// targets are the selected calls, or else the one under the cursor.
func (m *Screen) targets() []labeling.Item {
	items := m.Items(slices.Collect(maps.Keys(m.selected)))
	if item := m.current(); items == nil && item != nil {
		items = append(items, *item)
	}
	return items
}

// origin counts a fresh call as shuffled only when it was taken in its turn: one picked out from
// further down the queue is no random sample.
func (m *Screen) origin(items []labeling.Item) labeling.Origin {
	origin := m.queue().Origin(m.filter)
	if origin != labeling.Shuffled || !m.queue().Open() {
		return origin
	}
	left := len(items)
	for _, id := range m.rows {
		if slices.ContainsFunc(items, func(item labeling.Item) bool { return item.ID == id }) {
			left--
		} else if left > 0 && !m.handled(id) {
			return labeling.Searched
		}
		if left == 0 {
			break
		}
	}
	return origin
}

func (m *Screen) label(label labeling.Label) {
	items := m.targets()
	m.labelAll(items, label, m.origin(items))
}

func (m *Screen) labelAll(items []labeling.Item, label labeling.Label, origin labeling.Origin) {
	m.step(items, cmp.Or(string(label), "no label"), func(b *labeling.Book) (labeling.Changes, error) {
		return b.Label(items, label, origin, "")
	})
}

func (m *Screen) skip() {
	items := m.targets()
	origin := m.origin(items)
	m.step(items, "skipped", func(b *labeling.Book) (labeling.Changes, error) { return b.Skip(items, origin) })
}

// step saves a change and moves on at once. The change shows when it has been saved.
func (m *Screen) step(items []labeling.Item, what string, change func(*labeling.Book) (labeling.Changes, error)) {
	m.Save(items, change, func(labeling.Changes) {
		m.Toast = draw.Faint("saved ") + what + draw.Faint(": "+subject(items))
		if len(items) == 1 && m.Item(items[0].ID) != nil && m.Item(items[0].ID).Conflict {
			m.Warn("saved, but another reviewer disagrees: label it again to settle that")
		}
	})
	clear(m.selected)
	if item := m.current(); item != nil && m.Saving[item.ID] > 0 {
		m.advance()
	}
}

func subject(items []labeling.Item) string {
	if len(items) == 1 {
		return draw.Cut(callview.Summary(items[0].Call.Call), 24)
	}
	return measure.Count(len(items), "call")
}

func (m *Screen) undo() {
	m.Undo(func(changes labeling.Changes) {
		items := m.Items(slices.Collect(maps.Keys(changes)))
		if len(changes) == 0 {
			m.Warn("there is nothing to undo")
			return
		}
		m.Say("undone: %s", subject(items))
		if first := slices.IndexFunc(m.rows, func(id int64) bool {
			_, ok := changes[id]
			return ok
		}); first >= 0 {
			m.list.Cursor = first
		} else if len(items) > 0 {
			m.jump(items[0].ID)
		}
		// Calls that are open again rejoin the queue.
		m.refill()
	})
	m.HoldKeys()
}

func (m *Screen) note() {
	items, note := m.targets(), ""
	for _, o := range items[0].Opinions {
		if o.Reviewer == m.Desk.Book.Reviewer {
			note = o.Note
		}
	}
	m.Show(&dialog.Form{
		Title:  "Note",
		Intro:  subject(items),
		Verb:   "save",
		Fields: []dialog.Field{{Name: "note", Value: note}},
		Submit: func(values []string) {
			m.Save(items, func(b *labeling.Book) (labeling.Changes, error) {
				return b.Note(items, values[0])
			}, func(labeling.Changes) { m.Say("saved the note") })
		},
	})
}

func (m *Screen) similar() {
	items := []labeling.Item{*m.current()}
	for _, i := range labeling.Similar(m.Desk.Items, items[0]) {
		items = append(items, m.Desk.Items[i])
	}
	if len(items) == 1 {
		m.Warn("no unlabelled call of this pool is like it")
		return
	}
	origin := queue.Of(m.Place.Fresh, "all").Origin(m.filter)
	all := func(label labeling.Label) keys.Binding {
		return keys.New(string(label[:1]), fmt.Sprint(label, " all ", len(items)), "", func() {
			m.labelAll(items, label, origin)
		})
	}
	m.Show(&dialog.Page{
		Title:   fmt.Sprint("This call and ", len(items)-1, " like it"),
		Full:    true,
		Actions: keys.Set{all(labeling.Allow), all(labeling.Refuse)},
		Lines: func(w int) (lines []string) {
			for i := range items {
				lines = append(lines, panels.Row(&items[i], m.outcome(&items[i]), w))
			}
			return draw.Stack(
				lines,
				draw.Para(theme.Faint, "They match by text alone, so read them. One undo takes all of them back.", w),
			)
		},
	})
}

func (m *Screen) forget() {
	item, scorer := *m.current(), m.Desk.Scorer
	m.Show(dialog.Confirm("Forget this call?", "forget", func(w int) []string {
		return draw.Stack([]string{panels.Row(&item, "", w)}, draw.Para(theme.Text,
			"Its text and that of its twins are erased from the store, for every rule. "+
				"It stays seen and is not imported again. This cannot be undone.", w))
	}, func() {
		settle := m.Unsettle()
		m.Work.InOrder(func(context.Context) session.Then {
			n, files, err := evalrun.Forget(scorer, item)
			return func() {
				settle(func() {
					// Scoring has its own copy of the call, and starts afresh without it.
					m.Work.Stop(session.Scoring)
					if !m.Failed("Not forgotten", err) {
						m.Show(forgotten(n, files))
					}
				})
			}
		})
	}))
}

func forgotten(n int, files []string) *dialog.Page {
	return &dialog.Page{Title: "Forgot " + measure.Count(n, "call"), Lines: func(w int) []string {
		if len(files) == 0 {
			return []string{"The store knows of no file that holds it."}
		}
		lines := []string{"These files may still hold the text:"}
		for _, file := range files {
			lines = append(lines, draw.Hang("  ", theme.Path, file, w)...)
		}
		return lines
	}}
}
