package tui

import (
	"context"
	"fmt"
	"slices"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

// compareWordings asks what is still unasked about the labelled explore calls, and shows both versions.
func compareWordings(s *session.Session) {
	scorer, model := s.Desk.Scorer, s.Desk.Model
	items := slices.DeleteFunc(slices.Clone(s.Desk.Items), func(i labeling.Item) bool {
		return i.Fresh || i.Label == ""
	})
	s.Begin("comparing", func(ctx context.Context, report func(session.Progress)) session.Then {
		c, err := evalrun.Revision(ctx, scorer, model, items, func(p score.Progress) {
			report(session.Progress{Done: p.Done, Total: p.Total, Left: p.Left})
		})
		if ctx.Err() != nil {
			return nil
		}
		return func() {
			s.Reload(false)
			if !s.Failed("Nothing to compare", err) {
				s.Show(&dialog.Page{
					Title: "Before and now",
					Full:  true,
					Lines: func(w int) []string { return page(c, w) },
				})
			}
		}
	})
}

func page(c *measure.Comparison, width int) []string {
	half := (width - 3) / 2
	a, b := c.A.By.Rule, c.B.By.Rule
	wordings := beside(append([]string{draw.Title("A, before")}, panels.Rule(a, half)...),
		append([]string{draw.Title("B, now")}, panels.Rule(b, half)...), half)
	var flips []string
	for _, f := range c.Flipped {
		change := theme.Refuse.Render(" ▼")
		if f.Better {
			change = theme.Allow.Render(" ▲")
		}
		flips = append(flips,
			panels.Row(f.Item, panels.Outcome(a, f.From)+draw.Faint(" → ")+panels.Outcome(b, f.To)+change, width))
	}
	finding := draw.Para(theme.Title, fmt.Sprintf("%d of %s flipped. %s",
		len(c.Flipped), measure.Count(c.N, "labelled call"), c.Finding()), width)
	for _, warning := range c.Warnings {
		finding = append(finding, draw.Warn(warning, width)...)
	}
	return draw.Stack(finding, append(wordings, beside(figures(c.A, half), figures(c.B, half), half)...), flips)
}

func figures(side measure.Side, width int) []string {
	o := side.Results.Outcomes
	lines := slices.Concat(
		[]string{""},
		draw.Field("band", panels.Band(side.By.Rule, side.By.Rule.Questions[0].Band), width),
		draw.Field("recall", o.Recall().String(), width),
		draw.Field("alarms", o.FalseAlarms().String(), width),
		draw.Field("escalated", o.Escalation().String(), width),
	)
	for _, s := range session.SeriesOf(side.By, side.Items) {
		if name, area := panels.Area(side.By.Rule, s); s.Tested {
			lines = append(lines, draw.Field("AUC", area+"  "+name, width)...)
		}
	}
	return lines
}

func beside(left, right []string, width int) []string {
	lines := make([]string, max(len(left), len(right)))
	left, right = append(left, lines...), append(right, lines...)
	for i := range lines {
		lines[i] = draw.Fit(left[i], width) + theme.Border.Render(" │ ") + right[i]
	}
	return lines
}
