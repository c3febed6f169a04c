package panels

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/widget/draw"
)

// answers has a line for each question, and none for a fresh call.
func (c Call) answers(width int) (lines []string) {
	if c.Fresh {
		return nil
	}
	names := len("learned  ")
	if c.Opinion == nil {
		names = 0
	}
	for i := range c.Readings {
		names = min(max(names, len(c.Judge.Rule.Questions[i].Name)+2), 18)
	}
	lines = c.opinion(names, width)
	if c.Oversize {
		return append(lines, draw.Warn("too large for the model, so it is never asked", width)...)
	}
	var blamed []string
	if c.Label == labeling.Refuse && c.Answered() && c.Judge.Value(c.Answer) == rule.F {
		blamed = measure.LetThrough(c.Judge, c.Answer)
	}
	for i, reading := range c.Readings {
		q, blame := c.Judge.Rule.Questions[i], ""
		if slices.Contains(blamed, q.Name) {
			blame = theme.Refuse.Render("let it through")
		}
		lines = append(lines, draw.Spread(draw.Fit(draw.Faint(q.Name), names)+
			answer(q, reading, c.Judge.Bands[i], width-names-draw.Width(blame)), blame, width))
	}
	return lines
}

func answer(q rule.Question, r rule.Reading, band rule.Band, width int) string {
	if !r.Known {
		return draw.Faint("not asked yet")
	} else if !q.IsChoice() {
		word := []string{"no", "unknown", "yes"}[r.Value(band)]
		return fmt.Sprintf("%s %s %s  %.2f %s", draw.Faint("no"), chart.Gauge(r.P, band, max(3, min(width-23, 30))),
			draw.Faint("yes"), r.P, draw.Title(word))
	}
	order := make([]int, len(q.Options))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(r.Mean[y], r.Mean[x]) })
	var parts []string
	for rank, i := range order[:min(3, len(order))] {
		text := fmt.Sprintf("%s %.2f", safetext.Line(q.Options[i]), r.Mean[i])
		if rank > 0 {
			text = draw.Faint(text)
		} else if r.Undecided(band) {
			text += draw.Title(" unknown")
		}
		if rank == 0 || draw.Width(draw.Dotted(append(parts, text)...)) <= width {
			parts = append(parts, text)
		}
	}
	return draw.Dotted(parts...)
}
