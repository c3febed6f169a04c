package band

import (
	"fmt"
	"slices"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

// View implements session.Screen.
func (m *Learned) View(f *draw.Frame, r draw.Rect) {
	j, figures := m.Desk.Judge(), m.Figures()
	r, strip := panels.Strip(r)
	panels.Rates(f, strip, j, figures)
	if m.Desk.Model.Err != nil {
		f.Box(r, draw.Box{Title: draw.Title("Nothing learned yet"), Focus: true, Lines: m.before(min(r.Inner().W, 96))})
		return
	}
	upper, lower := r.Top(max(9, r.H*9/20))
	var curve draw.Rect
	if r.Wide() {
		upper = panels.Curve(f, upper, figures.Series()[0])
		lower, curve = lower.Right(r.W / 2)
	} else {
		upper, curve = upper.Right(36)
	}
	m.drawScores(f, upper, j)
	m.drawCurve(f, curve, r.Wide())
	m.drawMistakes(f, lower, r.Wide())
}

func (m *Learned) before(width int) []string {
	about := draw.Para(theme.Text, "A learned judge sets its own band, from your labels. "+
		"This step then shows its scores, its mistakes, and whether more labels still help.", width)
	if err := m.CannotLearn(); err != nil {
		return draw.Stack(about, draw.Trouble(err, width), draw.Offer("J", "choose another judge", width))
	}
	explore := m.Figures().Explore
	more := fit.FewestToLearn.Lacks(measure.Need{Refuse: explore.Refuse, Allow: explore.Allow})
	if more.Cases == 0 {
		return draw.Stack(about, []string{draw.Faint("Learning…")})
	}
	return draw.Stack(about, draw.Offer("1", "add "+more.More(), width))
}

func (m *Learned) drawScores(f *draw.Frame, r draw.Rect, j judge.Judge) {
	series := m.Figures().Series()[0]
	band := series.Band(j)
	box := panels.Histograms(r, j, series, -1)
	box.Note = draw.Faint("out-of-fold")
	box.Foot = draw.Faint(fmt.Sprintf("goes below %.2f · refused from %.2f", band.NoBelow, band.YesAt))
	f.Box(r, box)
}

func (m *Learned) drawCurve(f *draw.Frame, r draw.Rect, roomy bool) {
	box, width := draw.Box{Title: draw.Title("Learning curve")}, r.Inner().W
	if m.review == nil {
		box.Lines = []string{draw.Faint("Learning from fewer labels…")}
		f.Box(r, box)
		return
	}
	box.Lines = []string{draw.Faint("labels  AUC    asks about")}
	for _, s := range m.review.Curve {
		auc := "–"
		if s.AUC != nil {
			auc = fmt.Sprintf("%.3f", *s.AUC)
		}
		row := fmt.Sprintf("%6d  %-5s  %3.0f%% ", s.Labels, auc, 100**s.Escalation)
		box.Lines = append(box.Lines, row+chart.Bar(*s.Escalation, min(40, width-draw.Width(row))))
	}
	if roomy {
		box.Lines = draw.Stack(box.Lines, m.advice(width), m.setting(width))
	}
	box.Lines = draw.Clip(box.Lines, r.H-2, "a larger window shows more")
	f.Box(r, box)
}

func (m *Learned) advice(width int) (lines []string) {
	if m.review == nil {
		return nil
	}
	for _, warning := range m.review.Warnings {
		lines = append(lines, draw.Warn(warning, width)...)
	}
	for _, advice := range m.review.Advice {
		lines = append(lines, draw.Hang(theme.Focus.Render("→ "), theme.Text, advice, width)...)
	}
	return lines
}

func (m *Learned) setting(width int) []string {
	return draw.Para(theme.Faint, "Whatever the score, it asks about "+m.review.AsksAbout+". "+
		"Each label is scored by a judge that did not learn from it; only the fresh eval is evidence.", width)
}

func (m *Learned) drawMistakes(f *draw.Frame, r draw.Rect, roomy bool) {
	box := draw.Box{Title: draw.Title(measure.Count(len(m.mistakes), "mistake")), Focus: true}
	if !roomy {
		advice := m.advice(r.Inner().W)
		box.Lines = slices.Clone(advice[:min(len(advice), max(0, r.Inner().H-2))])
	}
	if len(m.mistakes) == 0 {
		box.Lines = append(box.Lines, draw.Faint("Misses and false alarms are listed here."))
	}
	m.list.Draw(f, r, box, func(i, width int) string {
		item, kind := m.mistakes[i].Item, "false alarm"
		if item.Label == labeling.Refuse {
			kind = "miss"
		}
		return panels.Row(item, theme.Refuse.Render(kind), width)
	})
}
