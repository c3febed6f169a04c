package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

// The smallest terminal that the studio draws in.
const minWidth, minHeight = 60, 18

func (m *Studio) cramped() bool { return m.width < minWidth || m.height < minHeight }

// View implements tea.Model.
func (m *Studio) View() string {
	f, all := draw.NewFrame(m.height), draw.Rect{W: m.width, H: m.height}
	m.frame = f
	if m.cramped() {
		f.Put(all, draw.Para(theme.Text,
			fmt.Sprintf("The studio needs %d columns and %d rows, and is best from 80 by 24. q quits.",
				minWidth, minHeight), m.width)...)
		return f.String()
	}
	body, foot := m.drawHeader(f, all).Bottom(2)
	if screen := m.screen(); screen != nil {
		screen.View(f, body)
	} else if m.Broken != nil {
		f.Box(body, draw.Box{
			Lines: draw.Stack(
				draw.Trouble(m.Broken, body.Inner().W),
				draw.Offer("esc", "go back to the rules", body.Inner().W),
			),
		})
	} else {
		f.Box(body, draw.Box{Lines: []string{draw.Faint("Reading the calls…")}})
	}
	if d := m.dialog(); d != nil {
		f.Dim(body)
		d.View(f, body)
	}
	status, footer := foot.Top(1)
	m.drawStatus(f, status)
	own, global := m.keys()
	keys.Footer(f, footer, own, global[max(0, len(global)-2):])
	return f.String()
}

// drawHeader takes one row where the steps fit beside the rule, and otherwise two.
func (m *Studio) drawHeader(f *draw.Frame, r draw.Rect) (rest draw.Rect) {
	row, rest := r.Top(1)
	if m.Place.Rule == "" {
		where := m.Project.Root
		if m.InDemo() {
			where = "a demo, which leaves nothing behind"
		}
		f.Put(row, " "+theme.Focus.Bold(true).Render("intutic studio")+"  "+draw.Faint(where))
		return rest
	}
	name, about := draw.Title(m.Place.Rule), ""
	if d := m.Desk; d != nil {
		name, about = draw.Title(d.Rule.ID), "  "+panels.Status(d)+"  "+panels.Model(d.Model)
	}
	var tabs []string
	for step, name := range evalrun.Steps {
		tab := fmt.Sprintf(" %s %s ", theme.Focus.Render(fmt.Sprint(step+1)), draw.Faint(name))
		if evalrun.Step(step) == m.Place.Step {
			tab = theme.Tab.Render(fmt.Sprintf("[%d %s]", step+1, name))
		}
		tabs = append(tabs, tab)
	}
	left, right := row.Right(draw.Width(strings.Join(tabs, "")) + 1)
	if r.W < 126 {
		left = row
		right, rest = rest.Top(1)
	}
	// The model is never cut for the rule's name: it says when answers are not a live model's.
	f.Put(left, " "+draw.Faint("‹ ")+draw.Cut(name, max(12, left.W-3-draw.Width(about)))+about)
	f.OnClick(draw.Rect{W: 3 + draw.Width(name), H: 1}, m.leave)
	f.Put(right, strings.Join(tabs, ""))
	for step, tab := range tabs {
		var area draw.Rect
		area, right = right.Left(draw.Width(tab))
		f.OnClick(area, func() { m.Go(evalrun.Step(step), "") })
	}
	return rest
}

// drawStatus lets a long toast grow upwards, as it goes with the next key.
func (m *Studio) drawStatus(f *draw.Frame, r draw.Rect) {
	tasks := m.progress()
	lines := []string{m.notice()}
	if m.Toast != "" {
		lines = draw.Clip(draw.Wrap(m.Toast, r.W-3-draw.Width(tasks)), 4, "")
		// While labels are being saved there is always a toast, and the reviewer must learn when to stop.
		both := m.Toast + draw.Faint("  ·  ") + m.next()
		if m.Place.Step == evalrun.StepLabel && m.next() != "" && draw.Width(both+tasks) <= r.W-3 {
			lines = []string{both}
		}
	}
	for i, line := range slices.Backward(lines) {
		f.Put(draw.Rect{Y: r.Y + 1 + i - len(lines), W: r.W, H: 1}, " "+draw.Spread(line, tasks, r.W-2))
		tasks = ""
	}
}

// notice is what has just happened, or else what is wrong, or else what to do next.
func (m *Studio) notice() string {
	trouble := func(lead string, err error) string {
		return draw.Say(theme.Ask, "! "+lead+err.Error())
	}
	switch d := m.Desk; {
	case m.Toast != "" || d == nil:
		return m.Toast
	case m.Broken != nil:
		return trouble("e mends the rule: ", m.Broken)
	case m.CannotLearn() != nil && m.Place.Step != evalrun.StepWatch:
		return trouble("J chooses a model: ", m.CannotLearn())
	case d.Model.Err != nil && !errors.Is(d.Model.Err, score.ErrUnlearned) && m.Place.Step != evalrun.StepWatch:
		return trouble("M sets up the engine: ", d.Model.Err)
	case m.ScoreErr != nil && m.Figures().Unscored > 0:
		return draw.Say(theme.Ask, "! S tries again: "+advice.Of(m.ScoreErr).Line())
	case m.Paused && m.Figures().Unscored > 0:
		return draw.Faint(fmt.Sprint("S scores the ", m.Figures().Unscored, " calls that have no answer"))
	case m.Work.Task(session.Evaluating) != nil:
		return ""
	}
	return m.next()
}

// next is the one thing to do, or "".
func (m *Studio) next() string {
	if m.Desk == nil {
		return ""
	}
	step, next := m.Figures().Next()
	if step != m.Place.Step {
		return draw.Faint("Next, on ") + theme.Focus.Render(fmt.Sprint(int(step)+1)) + draw.Faint(": "+next)
	} else if step != evalrun.StepWatch {
		return draw.Faint("Next: " + next)
	}
	return ""
}

// task is the latest that has something to report or is not routine, or nil.
func (m *Studio) task() *session.Task {
	for _, t := range slices.Backward(m.Work.Tasks) {
		if t.Done+t.Total > 0 || !session.Routine(t) {
			return t
		}
	}
	return nil
}

func (m *Studio) progress() string {
	if t := m.task(); t != nil {
		text := draw.Faint(t.Name + "…")
		if t.Total > 0 {
			text = draw.Faint(t.Name+" ") + chart.Bar(float64(t.Done)/float64(t.Total), 8) +
				draw.Faint(fmt.Sprint(" ", t.Done, "/", t.Total))
		} else if t.Done > 0 {
			text = draw.Faint(fmt.Sprint(t.Name, ": ", t.Done, " lines"))
		}
		if t.Left >= time.Second {
			text += draw.Faint(" " + t.Left.Round(time.Second).String())
		}
		return " " + text + "  " + theme.Focus.Bold(true).Render("x") + draw.Faint(" stop")
	}
	return ""
}
