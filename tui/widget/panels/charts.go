package panels

import (
	"fmt"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/draw"
)

// Area names a series and gives its AUC.
func Area(r *rule.Rule, s session.Series) (name, figure string) {
	auc, reversed := s.Area()
	name = questionOf(r, s)
	if reversed {
		name += " ≠ " + s.Name
	} else if s.Option >= 0 {
		name += " = " + s.Name
	}
	return name, measure.Decimal(auc)
}

func questionOf(r *rule.Rule, s session.Series) string {
	if s.Question == measure.LearnedScore {
		return "learned score"
	}
	return r.Questions[s.Question].Name
}

// Histograms is a pane of a series' two histograms, for the area that Curve leaves.
func Histograms(r draw.Rect, j judge.Judge, s session.Series, active int) draw.Box {
	name := questionOf(j.Rule, s)
	if s.Option >= 0 {
		name += " = " + s.Name
	}
	return draw.Box{
		Title: draw.Title(name),
		Lines: chart.Histograms(s.Allow, s.Refuse, s.Band(j), active, r.Inner().W, r.Inner().H),
	}
}

// Curve draws a series' ROC curve at the right of r, and returns the rest.
func Curve(f *draw.Frame, r draw.Rect, s session.Series) (rest draw.Rect) {
	rest, r = r.Right(min(2*r.H+3, r.W/3))
	box := draw.Box{Title: draw.Title("ROC"), Lines: draw.Para(theme.Faint, "It needs both labels.", r.Inner().W)}
	if auc, _ := s.Area(); auc != nil {
		box.Note = draw.Faint(fmt.Sprintf("AUC %.3f", *auc))
		box.Lines = chart.Curve(s.Curve(), r.Inner().W, r.Inner().H)
	}
	f.Box(r, box)
	return rest
}

// Charts draws the first thing that a rule tests, with a note on whose answers these are.
func Charts(f *draw.Frame, r draw.Rect, j judge.Judge, series []session.Series, note string) {
	r = Curve(f, r, series[0])
	box := Histograms(r, j, series[0], -1)
	box.Note = draw.Faint(note)
	f.Box(r, box)
}

// areas gives a line to each thing that the rule's `when` tests, beside the first one's curve.
// A cascade's model may be asked about one label only, so the whole judge comes first.
func areas(f *draw.Frame, r draw.Rect, j judge.Judge, figures *session.Figures) {
	series := figures.Series()
	text, plot := r.Inner(), draw.Rect{}
	if text.W >= 34 && text.H >= 3 {
		text, plot = text.Right(2*text.H + 2)
	}
	var lines []string
	isCascade := j.Kind == judge.Cascade
	if isCascade {
		lines = append(lines, draw.Spread(draw.Faint("cascade"), draw.Title(measure.Decimal(figures.AUC())), text.W))
	}
	for _, s := range series {
		if auc, _ := s.Area(); s.Tested && (auc != nil || !isCascade) {
			name, figure := Area(j.Rule, s)
			lines = append(lines, draw.Spread(draw.Faint(name), draw.Title(figure), text.W))
		}
	}
	f.Box(r, draw.Box{Title: draw.Title("AUC"), Lines: lines})
	if auc, _ := series[0].Area(); auc != nil && plot.W > 0 {
		_, plot = plot.Left(2)
		f.Put(plot, chart.Curve(series[0].Curve(), plot.W, plot.H)...)
	}
}
