package label

import (
	"context"
	"slices"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// sweeper is the Label step's view of groups. It shows no answer, so it serves both pools at once.
type sweeper struct {
	*session.Session
	list draw.List
	// survey is nil until the first has been read, and revision is the desk that it was asked for.
	survey   *labeling.Survey
	revision [2]int
	// opened has the groups whose calls have been read, or with nil are being read.
	opened map[string]*opened
	// decided means that the cursor's group has just been dealt with, so that the next takes its place.
	decided bool
	leave   func()
}

// opened is a group's unlabelled calls on the desk, and their forms.
type opened struct {
	calls []labeling.Item
	forms []labeling.Form
}

// Bounds on the groups that are listed, and on the calls that are read for one group's forms.
const (
	mostGroups = 500
	mostOpened = 3000
)

func (m *Screen) sweepKey() keys.Binding {
	return keys.New("b", "sweep", "sweep: allow whole groups of commands, such as ls, with one key each", func() {
		m.sweeper = &sweeper{Session: m.Session, revision: [2]int{-1}, leave: m.leaveSweep}
	})
}

// leaveSweep starts the queue afresh, since most of its calls may be gone.
func (m *Screen) leaveSweep() { m.sweeper, m.shown, m.Place.Call = nil, view{}, 0 }

// Sync reads the groups again when the desk has reloaded or labels have changed.
func (m *sweeper) Sync() {
	now := [2]int{m.Loads, m.Figures().Explore.Unlabelled + m.Figures().Fresh.Unlabelled}
	if now != m.revision {
		m.revision = now
		m.read()
	}
	if group := m.current(); group != nil {
		m.open(group.Name)
	}
}

func (m *sweeper) read() {
	book := m.Desk.Book
	m.Work.InOrder(func(context.Context) session.Then {
		survey, err := book.Survey("", mostGroups)
		return func() {
			if !m.Failed("The groups could not be read", err) {
				m.show(survey)
			}
		}
	})
	m.HoldKeys()
}

func (m *sweeper) show(survey labeling.Survey) {
	rank := map[labeling.GroupState]int{labeling.Reopened: -1, labeling.Kept: 1}
	slices.SortStableFunc(survey.Groups, func(x, y labeling.Group) int { return rank[x.State] - rank[y.State] })
	if was := m.current(); was != nil && !m.decided {
		// Calls that arrive must not put another group under a key that is on its way.
		if at := slices.IndexFunc(survey.Groups, func(g labeling.Group) bool { return g.Name == was.Name }); at >= 0 {
			m.list.Cursor = at
		}
	}
	m.survey, m.opened, m.decided = &survey, map[string]*opened{}, false
	m.list.Resize(len(survey.Groups))
}

func (m *sweeper) open(name string) {
	cache := m.opened
	if _, asked := cache[name]; asked {
		return
	}
	cache[name] = nil
	calls := labeling.InGroup(m.Desk.Items, name, "")
	calls = calls[:min(len(calls), mostOpened)]
	m.Work.Do(func(context.Context) session.Then {
		forms := labeling.Forms(calls, name)
		return func() { cache[name] = &opened{calls, forms} }
	})
}

// current is the group under the cursor, or nil.
func (m *sweeper) current() *labeling.Group {
	if m.survey == nil || m.list.Cursor >= len(m.survey.Groups) {
		return nil
	}
	return &m.survey.Groups[m.list.Cursor]
}

func (m *sweeper) Keys() keys.Set {
	const none = "there is no group under the cursor"
	group, offered := m.current(), 0
	if m.survey != nil {
		offered = m.survey.Offered
	}
	name := ""
	if group != nil {
		name = group.Name
	}
	reading := m.opened[name] == nil
	return slices.Concat(m.verdicts(name), keys.Set{
		keys.New("enter", "open", "read its forms and its calls", func() { m.Show(m.page(*group)) }).
			Unless(group == nil, none).Unless(reading, "its calls are still being read"),
		keys.New("u", "undo", "take back your last step, however long ago", m.undo),
		keys.New("o", "sweep offered", "sweep the calls that have come into swept groups since", func() {
			m.Sweep(labeling.Verdict{Offered: true})
		}).Unless(offered == 0, "no call is waiting in a swept group"),
		keys.New("t", "audit", "read the few swept calls that chance has picked", m.audit).
			Unless(m.Desk.AuditsDue() == [2]int{}, "no swept call awaits an audit"),
		keys.New("esc b", "calls", "go back to the calls", m.leave),
		keys.New("s", "", "leave it for later", func() { m.list.Move(1) }),
	}, keys.Moves(&m.list))
}

func (m *sweeper) verdicts(name string) keys.Set {
	const none = "there is no group under the cursor"
	say := func(keep bool) func() {
		return func() {
			m.decided = true
			m.Sweep(labeling.Verdict{Names: []string{name}, Keep: keep})
		}
	}
	sweep := func() {
		against := m.Desk.Sweeps.Against(m.Desk.Items, name)
		if against == nil {
			say(false)()
			return
		}
		m.Show(secondThought(name, against, say(false), say(true)))
	}
	return keys.Set{
		keys.New("a", "sweep", "sweep it: nothing in it can break the rule", sweep).Unless(name == "", none),
		keys.New("r", "keep", "keep it: it can break the rule, so its calls are read one by one", say(true)).
			Unless(name == "", none),
	}
}

func (m *sweeper) undo() {
	m.decided = true
	m.Undo(func(changes labeling.Changes) {
		if len(changes) == 0 {
			m.Warn("there is nothing to undo")
		} else {
			m.Say("undone: your last step on %s", count(len(changes)))
		}
	})
	m.HoldKeys()
}

func (m *sweeper) audit() {
	m.leave()
	m.Place.Fresh, m.Place.Queue, m.Place.Search = m.Desk.AuditsDue()[0] == 0, queue.Swept, ""
}
