package rules

import (
	"fmt"
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/labeling/starter"
	"example.com/intutic/tui/setup"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

// wayIn is the first screen of a workspace that has no rule.
type wayIn struct {
	starters []starter.Starter
	// choice is over the starter rules, and then a rule of one's own.
	choice draw.List
}

func newWayIn() wayIn {
	all := starter.All()
	return wayIn{starters: all, choice: draw.List{Len: len(all) + 1}}
}

func (m *Screen) empty() bool { return m.overview != nil && m.err == nil && m.list.Len == 0 }

func (m *Screen) wayInKeys() keys.Set {
	find := keys.New("t", "find transcripts", "import your agents' transcripts from their usual places", func() {
		setup.ImportTranscripts(m.Session)
	})
	pick := keys.New("enter", "pick this rule", "add the rule under the cursor, and start labelling", m.pick)
	set := keys.Set{find, pick}
	if m.calls > 0 {
		set = keys.Set{pick, find}
	}
	own := keys.New("n", "write a rule", "write a rule of your own", func() { setup.NewRule(m.Session) })
	return slices.Concat(set, keys.Set{own}, keys.Moves(&m.choice))
}

func (m *Screen) pick() {
	if m.choice.Cursor == len(m.starters) {
		setup.NewRule(m.Session)
		return
	}
	setup.Adopt(m.Session, m.starters[m.choice.Cursor])
}

func (m *Screen) drawWayIn(f *draw.Frame, r draw.Rect) {
	first, r := r.Top(4)
	r, last := r.Bottom(4)
	f.Box(first, draw.Box{
		Title: stepTitle(1, "Find your calls", m.calls > 0),
		Focus: m.calls == 0,
		Lines: m.calledLines(first.Inner().W),
	})
	list, about := r, draw.Rect{}
	if r.Wide() {
		list, about = r.Left(r.W / 2)
	} else if r.H >= m.choice.Len+8 {
		list, about = r.Top(m.choice.Len + 2)
	}
	m.choice.Draw(f, list, draw.Box{Title: stepTitle(2, "Pick or write a rule", false), Focus: m.calls > 0},
		m.choiceRow)
	if about.H > 0 {
		f.Box(about,
			draw.Box{Lines: draw.Clip(m.aboutChoice(about.Inner().W), about.H-2, "e opens it once it is picked")})
	}
	f.Box(last, draw.Box{Title: stepTitle(3, "Label", false), Lines: []string{
		"Mark calls allow or refuse. A judge learns as you go, with no model.",
		draw.Faint("To look around first, quit and run ") + draw.Title("intutic studio --demo"),
	}})
}

func stepTitle(number int, title string, done bool) string {
	if done {
		return draw.Met(true) + " " + draw.Title(title)
	}
	return theme.Focus.Bold(true).Render(fmt.Sprint(number)) + " " + draw.Title(title)
}

func (m *Screen) calledLines(width int) []string {
	other := draw.Offer("I", "import another folder, or a file of calls", width)
	if m.calls > 0 {
		return append([]string{measure.Count(m.calls, "call") + " in the store, on this machine only"}, other...)
	}
	return append(draw.Offer("t", "find my transcripts: Claude Code, Codex, Gemini CLI, Cursor and more", width),
		other...)
}

func (m *Screen) choiceRow(i, _ int) string {
	if i == len(m.starters) {
		return " " + draw.Fit(draw.Title("my own"), 20) + draw.Faint("One question, and a sentence of policy")
	}
	return " " + draw.Fit(draw.Title(m.starters[i].ID), 20) + draw.Faint(m.starters[i].Title)
}

func (m *Screen) aboutChoice(width int) []string {
	if m.choice.Cursor == len(m.starters) {
		return draw.Para(theme.Text, "A rule is a question about each tool call of an agent, such as "+
			"“Does this command push to a git remote?” It blocks nothing until it has passed a test on calls that "+
			"you labelled.", width)
	}
	return draw.Stack(panels.Rule(m.starters[m.choice.Cursor].Rule(), width), draw.Para(theme.Faint,
		"It comes with model-labelled cases that warm its judge up. "+
			"They count as seen, so only your own calls can earn a pin.", width))
}
