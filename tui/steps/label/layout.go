package label

import (
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/tui/widget/draw"
)

// panes give the queue the whole width, so that its commands are cut as late as can be. A call that
// needs more room takes that of the policy beside it, and then rows from the queue.
func (m *Screen) panes(r draw.Rect) (queue, detail, policy draw.Rect) {
	queue, detail = r.Top(r.H / 2)
	if r.Wide() {
		beside, rest := detail.Left(r.W * 5 / 8)
		if m.needs(beside.W) <= detail.H {
			return queue, beside, rest
		}
	}
	fewest := max(4, r.H/5)
	if m.search != nil || m.Place.Search != "" {
		fewest++
	}
	queue, detail = r.Top(min(queue.H, max(fewest, r.H-m.needs(r.W))))
	return queue, detail, draw.Rect{}
}

// needs is the height of the call's pane at a width, or of the advice in its place.
func (m *Screen) needs(width int) int {
	if m.current() == nil {
		return 2 + len(m.advice(draw.Rect{W: width}.Inner().W))
	}
	return m.call().Height(width)
}

// questions is what the rule asks, in at most so many lines. Several stand under their names where
// there is room, and otherwise run on.
func questions(r *rule.Rule, width, rows int) []string {
	var named, texts []string
	for _, q := range r.Questions {
		text, _ := q.Meanings()
		text = strings.Join(strings.Fields(text), " ")
		texts = append(texts, text)
		named = append(named, draw.Hang(draw.Say(theme.Key, q.Name)+" ", theme.Title, text, width)...)
	}
	if len(texts) > 1 && len(named) <= rows {
		return named
	}
	lines := draw.Para(theme.Title, strings.Join(texts, " · "), width)
	if len(lines) > rows {
		lines = lines[:rows]
		lines[rows-1] = draw.Spread(lines[rows-1], draw.Faint("… i shows all"), width)
	}
	return lines
}
