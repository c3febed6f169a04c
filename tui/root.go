// Package tui is the studio, a terminal workbench that takes a rule from shadow traffic to a pin.
// This package only routes; each step has its own. It is not public API.
package tui

import (
	"context"
	"runtime/debug"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/intutic/evalrun"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/tui/rules"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/steps/band"
	"example.com/intutic/tui/steps/eval"
	"example.com/intutic/tui/steps/label"

	"example.com/intutic/tui/steps/pin"
	"example.com/intutic/tui/steps/register"
	"example.com/intutic/tui/steps/watch"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// Options say what the studio opens on.
type Options struct {
	Project *evalrun.Project
	// Rule is a rule's ref, or "" for the place where the studio was left.
	Rule string
	// Traffic, set only for the demo, puts example calls through its gate.
	Traffic func(context.Context) error
}

// Studio is the root model.
type Studio struct {
	*session.Session
	rules *rules.Screen
	// steps belong to the rule that was open at visit.
	steps []session.Screen
	// learn stands in for the Band step under a learned judge.
	learn session.Screen
	visit int

	// typed are the keys that wait for the desk to settle.
	typed []tea.KeyMsg

	width, height int
	// frame is the last one drawn, which is what a click was aimed at.
	frame *draw.Frame
}

// gcPercent spends memory on fewer collections, since a key that meets one has to help with it.
const gcPercent = 300

// New makes a studio, which hands what its background work leaves to post. Give those to Update.
func New(ctx context.Context, o Options, post func(session.Then)) *Studio {
	debug.SetGCPercent(gcPercent)
	o.Project.FollowPins = true
	s := &session.Session{Project: o.Project, Traffic: o.Traffic, Work: session.NewRunner(ctx, post)}
	s.Start(o.Rule)
	return &Studio{Session: s, rules: rules.New(s), frame: draw.NewFrame(0)}
}

// Init implements tea.Model.
func (m *Studio) Init() tea.Cmd { return nil }

// screen is the one that is showing, or nil while its rule loads.
func (m *Studio) screen() session.Screen {
	if m.Place.Rule == "" {
		return m.rules
	} else if m.Desk == nil {
		return nil
	}
	if s := m.Session; m.visit != m.Visits {
		m.visit = m.Visits
		m.steps = []session.Screen{label.New(s), band.New(s), register.New(s), eval.New(s), pin.New(s), watch.New(s)}
		m.learn = band.NewLearned(s)
	}
	if m.Place.Step == evalrun.StepBand && m.Desk.Kind == judge.Learned {
		return m.learn
	}
	return m.steps[m.Place.Step]
}

func (m *Studio) dialog() dialog.Dialog {
	m.Dialogs = slices.DeleteFunc(m.Dialogs, dialog.Dialog.Closed)
	if len(m.Dialogs) == 0 {
		return nil
	}
	return m.Dialogs[0]
}

// typist is whatever is taking text, or nil.
func (m *Studio) typist() session.Typist {
	var focus any = m.screen()
	if d := m.dialog(); d != nil {
		focus = d
	}
	if t, ok := focus.(session.Typist); ok && t.Typing() {
		return t
	}
	return nil
}

// keys are those in force: a screen's own, and those that work everywhere.
func (m *Studio) keys() (own, global keys.Set) {
	if d := m.dialog(); d != nil {
		return d.Keys(), nil
	}
	if screen := m.screen(); screen != nil {
		own = screen.Keys()
	}
	if m.typist() != nil {
		return own, nil
	}
	return own, m.globalKeys()
}

// Update implements tea.Model.
func (m *Studio) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case session.Then:
		msg()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.MouseMsg:
		m.point(msg)
	case tea.KeyMsg:
		m.queue(msg)
	}
	for m.sync(); len(m.typed) > 0 && m.Settled(); m.sync() {
		key := m.typed[0]
		m.typed = m.typed[1:]
		m.press(key)
	}
	command := m.Command
	m.Command = nil
	return m, command
}

func (m *Studio) queue(key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyCtrlC:
		m.quit()
	case key.Type != tea.KeyRunes || key.Paste || key.Alt:
		m.typed = append(m.typed, key)
	default: // keys that are typed quickly arrive as one message
		for _, r := range key.Runes {
			m.typed = append(m.typed, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	}
}

func (m *Studio) sync() {
	if screen := m.screen(); screen != nil {
		screen.Sync()
	}
	if key := m.Press; key != "" {
		m.Press, m.typed = "", slices.Insert(m.typed, 0, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
	}
	m.Remember(false)
}

func (m *Studio) press(key tea.KeyMsg) {
	name := key.String()
	if name == " " {
		name = "space"
	}
	own, global := m.keys()
	binding, bound := slices.Concat(own, global).Find(name)
	m.Toast = ""
	switch {
	case m.cramped(): // no key may act on what cannot be seen
		if name == "q" {
			m.quit()
		}
	case bound && binding.Why != "":
		m.Warn(binding.Why)
	case bound:
		binding.Do()
	case m.typist() != nil:
		m.typist().Type(key)
	}
}

func (m *Studio) point(mouse tea.MouseMsg) {
	wheel, known := map[tea.MouseButton]int{
		tea.MouseButtonLeft:      0,
		tea.MouseButtonWheelUp:   -1,
		tea.MouseButtonWheelDown: 1,
	}[mouse.Button]
	if known && m.Settled() && mouse.Action == tea.MouseActionPress {
		m.frame.Point(draw.Pointer{X: mouse.X, Y: mouse.Y, Wheel: wheel})
	}
}

// quit waits for the labels that are being saved, and stays if one could not be.
func (m *Studio) quit() {
	open := len(m.Dialogs)
	m.Remember(true)
	m.Work.InOrder(func(context.Context) session.Then {
		return func() {
			if len(m.Dialogs) <= open {
				m.Command = tea.Quit
			}
		}
	})
}
