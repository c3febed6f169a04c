package band

import (
	"context"
	"slices"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

// Learned is the Band step of a learned judge.
type Learned struct {
	*session.Session
	// review is nil until the first learning curve has been drawn.
	review *fit.Learning
	// reviewed is the material of the review that is shown, or on its way while reviewing.
	reviewed  *fit.Material
	reviewing bool

	mistakes []measure.Flip
	list     draw.List
	revision int
}

// NewLearned opens the step.
func NewLearned(s *session.Session) *Learned { return &Learned{Session: s} }

// Sync implements session.Screen.
func (m *Learned) Sync() {
	j := m.Desk.Judge()
	if m.revision != m.Revision {
		m.revision = m.Revision
		m.mistakes = measure.ShiftBands(j, j.Bands, m.Desk.Items).Mistakes
		m.list.Resize(len(m.mistakes))
	}
	if m.reviewing || m.reviewed == m.Material || m.Desk.Model.Err != nil {
		return
	}
	material := m.Material
	m.reviewed, m.reviewing = material, true
	m.Work.Do(func(context.Context) session.Then {
		review := fit.Review(j, material)
		return func() { m.review, m.reviewing = review, false }
	})
}

// Keys implements session.Screen.
func (m *Learned) Keys() keys.Set {
	onMistake := func(names, short, long string, do func()) keys.Binding {
		return keys.New(names, short, long, do).Unless(len(m.mistakes) == 0, "no mistake is listed")
	}
	return slices.Concat(keys.Set{
		onMistake("enter", "open", "read the call under the cursor, and why it got its score", m.open),
		onMistake("a", "allow", "label it allow", func() { m.label(labeling.Allow) }),
		onMistake("r", "refuse", "label it refuse", func() { m.label(labeling.Refuse) }),
		keys.New("u", "undo", "take back your last label", m.undo),
		keys.New("3", "register", "", func() { m.Go(evalrun.StepRegister, "") }).Hidden(m.Desk.Model.Err != nil),
	}, keys.Moves(&m.list))
}

func (m *Learned) current() labeling.Item { return *m.mistakes[m.list.Cursor].Item }

func (m *Learned) open() { m.Show(panels.Call{Item: m.current(), Judge: m.Desk.Judge()}.Page()) }

func (m *Learned) label(label labeling.Label) {
	items := []labeling.Item{m.current()}
	change := func(b *labeling.Book) (labeling.Changes, error) { return b.Label(items, label, labeling.Queued, "") }
	m.Save(items, change, func(labeling.Changes) { m.Say("saved %s", label) })
	m.HoldKeys()
}

func (m *Learned) undo() {
	m.Undo(func(changes labeling.Changes) {
		if len(changes) == 0 {
			m.Warn("there is nothing to undo")
			return
		}
		m.Say("undone")
	})
}
