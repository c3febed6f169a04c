package rules

import (
	"fmt"
	"strings"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/policy"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

// View implements session.Screen.
func (m *Screen) View(f *draw.Frame, r draw.Rect) {
	if m.overview == nil {
		f.Box(r, draw.Box{Title: draw.Title("Rules"), Lines: []string{draw.Faint("Reading the rules…")}})
		return
	}
	if m.empty() {
		m.drawWayIn(f, r)
		return
	}
	r, checklist := r.Bottom(5)
	f.Box(checklist, draw.Box{Title: draw.Title("This machine"), Lines: m.checklist(checklist.Inner().W)})
	list, detail := r.Top(min(max(m.list.Len, 1)+2, r.H/2))
	box := draw.Box{Title: draw.Title("Rules"), Focus: true}
	m.list.Draw(f, list, box, m.row)
	w := min(detail.Inner().W, 110)
	about := draw.Box{}
	switch e := m.current(); {
	case m.err != nil:
		about.Lines = draw.Trouble(m.err, w)
	case e != nil && e.next == "":
		about = draw.Box{Title: draw.Faint(policy.Place(e.Source)), Lines: panels.Rule(e.Rule, w)}
	case e != nil:
		about = draw.Box{
			Title: draw.Faint(policy.Place(e.Source)),
			Note:  panels.Model(e.Model),
			Lines: draw.Stack(panels.Rule(e.Rule, w), e.facts(w), steps(e.step, detail.H, w)),
		}
	case m.list.Len > 0:
		about.Lines = draw.Trouble(advice.Errorf("%s", m.problems[m.list.Cursor-len(m.rules)]).
			Next("e opens it in your editor"), w)
	}
	about.Lines = draw.Clip(about.Lines, detail.H-2, "enter opens it")
	f.Box(detail, about)
}

var purposes = []string{
	"mark real calls allow or refuse",
	"see how sure the judge must be",
	"fix the rule, the judge and the marks",
	"test it once, on calls that it has never been scored on",
	"enforce it, with the judge that passed",
	"see what it does, and whether it drifts",
}

// steps explains the way to an enforced rule, where there is room.
func steps(at evalrun.Step, height, width int) (lines []string) {
	for i := 0; i < len(purposes) && height >= 22; i++ {
		style := theme.Faint
		if evalrun.Step(i) == at {
			style = theme.Text
		}
		lines = append(lines, draw.Hang(dot(evalrun.Step(i), at)+
			style.Render(fmt.Sprintf(" %d %-12s", i+1, evalrun.Steps[i])), style, purposes[i], width)...)
	}
	return lines
}

func dot(step, at evalrun.Step) string {
	if step < at {
		return theme.Allow.Render("●")
	} else if step == at {
		return theme.Focus.Render("◉")
	}
	return theme.Border.Render("○")
}

func (e *entry) facts(width int) []string {
	lines := draw.Field("labels", fmt.Sprintf("explore %d allow, %d refuse · fresh %d allow, %d refuse",
		e.explore.Allow, e.explore.Refuse, e.fresh.Allow, e.fresh.Refuse), width)
	if n := len(e.Attempts); n > 0 {
		lines = append(lines, draw.Field("last run", e.Attempts[n-1].String(), width)...)
	}
	if e.Forerunner.Ref != "" {
		lines = append(lines, draw.Warn(e.Forerunner.String()+". If this is that rule, open it and press A.", width)...)
	}
	if pin := e.Pin(); pin != nil {
		for _, flag := range pin.Flags {
			lines = append(lines, draw.Warn("the pin: "+flag.Text, width)...)
		}
	}
	return lines
}

func (m *Screen) row(i, width int) string {
	if i >= len(m.rules) {
		return " " + draw.Met(false) + " " + draw.Say(theme.Text, m.problems[i-len(m.rules)].String())
	}
	names := 0
	for _, e := range m.rules {
		names = min(max(names, draw.Width(e.Rule.ID)+2), width/3)
	}
	e, track := m.rules[i], ""
	if e.next == "" {
		return " " + draw.Fit(draw.Title(e.Rule.ID), names) + draw.Faint("reading its labels…")
	}
	for step := range evalrun.Steps {
		track += dot(evalrun.Step(step), e.step)
	}
	return draw.Spread(" "+draw.Fit(draw.Title(e.Rule.ID), names)+track+"  "+draw.Say(theme.Text, e.next),
		panels.Status(e.Desk), width)
}

func (m *Screen) checklist(width int) []string {
	line := func(ok bool, name, text, key, offer string) string {
		return draw.Spread(draw.Met(ok)+" "+draw.Fit(draw.Faint(name), 8)+text,
			theme.Focus.Bold(true).Render(key)+" "+draw.Fit(draw.Faint(offer), 8), width)
	}
	engine := panels.Model(m.model)
	if !m.hasModel {
		engine = draw.Faint("none, and a learned judge needs none")
	} else if m.model.Err != nil {
		engine = draw.Say(theme.Ask, m.model.Err.Error())
	}
	hooks := draw.Say(theme.Text, strings.Join(m.hooks, ", "))
	if m.InDemo() {
		hooks = "none: the traffic is invented, and model-labelled"
	} else if hooks == "" {
		hooks = theme.Ask.Render("no agent runs the gate yet")
	}
	return []string{
		line(!m.hasModel || m.model.Err == nil, "engine", engine, "M", "set up"),
		line(m.InDemo() || m.hooks != nil, "hook", hooks, "H", "install"),
		line(m.calls > 0, "calls", fmt.Sprint(m.calls, " in the store"), "I", "import"),
	}
}
