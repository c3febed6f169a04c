// Package panels draws what several of the studio's steps show: the rates, a call with its
// answers, and a run's marks. It is not public API.
package panels

import (
	"fmt"

	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/draw"
)

// Strip cuts the row of panels off the bottom of a screen.
func Strip(r draw.Rect) (rest, strip draw.Rect) {
	if r.H >= 30 {
		return r.Bottom(6)
	}
	return r.Bottom(4)
}

// Rates draws recall, false alarms, escalation and AUC. A learned judge's escalation is of all
// explore calls, since its queue picks for labelling the very calls that it asks about.
func Rates(f *draw.Frame, r draw.Rect, j judge.Judge, figures *session.Figures) {
	RatesOf(f, r, j, figures.Outcomes, figures)
}

// RatesOf is Rates for other outcomes than the desk's own.
func RatesOf(f *draw.Frame, r draw.Rect, j judge.Judge, o measure.Outcomes, figures *session.Figures) {
	t, marks, words := measure.Bar{Standard: measure.Default}, measure.PassMarks, j.Rule.Words()
	both := measure.Three{
		Refuse:   o.Refuse.Refuse + o.Allow.Refuse,
		Escalate: o.Escalation().K,
		Allow:    o.Refuse.Allow + o.Allow.Allow,
	}
	type panel struct {
		title, mark, bound string
		rate               measure.Rate
		met                bool
		three              measure.Three
	}
	shown := []panel{
		{"Recall", fmt.Sprintf("≥%.0f%%", 100*marks.Recall), measure.Above(o.Recall(), measure.Alpha), o.Recall(),
			t.Recalls(o.Recall()), o.Refuse},
		{"False alarms", fmt.Sprintf("≤%.0f%%", 100*marks.FalseAlarms), measure.Below(o.FalseAlarms(), measure.Alpha),
			o.FalseAlarms(), t.Spares(o.FalseAlarms()), o.Allow},
		{"Escalation", fmt.Sprintf("≤%.0f%%", 100*marks.Escalation), measure.Below(o.Escalation(), measure.Alpha),
			o.Escalation(), t.Decides(o.Escalation()), both},
	}
	if j.Kind == judge.Learned {
		calls := figures.Calls()
		shown[0].bound, shown[1].bound, shown[2].bound = "out-of-fold", "out-of-fold", "of all calls"
		shown[2].rate, shown[2].met, shown[2].three = calls.Asks(), t.Decides(calls.Asks()), calls
	}
	width := r.W * 23 / 100
	for _, p := range shown {
		var area draw.Rect
		area, r = r.Left(width)
		box := draw.Box{
			Title: draw.Title(p.title),
			Foot:  draw.Faint(p.mark),
			Lines: []string{draw.Faint("no cases yet")},
		}
		w := area.Inner().W
		if p.rate.N > 0 {
			box.Foot = draw.Met(p.met) + " " + box.Foot
			if w >= 18 && j.Kind != judge.Learned {
				p.bound = "surely " + p.bound
			}
			box.Lines = []string{
				draw.Spread(draw.Title(measure.Percent(p.rate.Value())), fmt.Sprint(p.rate.K, "/", p.rate.N), w),
				draw.Faint(p.bound),
			}
			box.Lines = append(box.Lines, Three(p.three, words, w)...)
		}
		f.Box(area, box)
	}
	areas(f, r, j.Rule, figures.Series())
}

// Three is a bar of the three outcomes, above its legend.
func Three(t measure.Three, words rule.Words, width int) []string {
	counts, styles := []int{t.Refuse, t.Escalate, t.Allow}, []lipgloss.Style{theme.Refuse, theme.Ask, theme.Allow}
	legend := ""
	for i, word := range []string{words.Refuse, words.Escalate, words.Allow} {
		if counts[i] > 0 {
			legend += " " + styles[i].Render(fmt.Sprint(counts[i], " ", word))
		}
	}
	return []string{chart.Split(counts, styles, width), legend[min(1, len(legend)):]}
}

// Needs has a bar for each kind of fresh label that a run takes.
func Needs(p *evalrun.Plan, width int) (lines []string) {
	for _, n := range []struct {
		name       string
		have, need int
	}{
		{"refuse", p.Have.Refuse, p.Need.Refuse},
		{"allow", p.Have.Allow, p.Need.Allow},
		{"in all", p.Have.Cases, p.Need.Cases},
	} {
		count := fmt.Sprintf(" %s %3d %s",
			draw.Met(n.have >= n.need), n.have, draw.Fit(draw.Faint(fmt.Sprint("needs ", n.need)), 9))
		lines = append(lines, draw.Faint(fmt.Sprintf("%-7s", n.name))+
			chart.Bar(min(1, float64(n.have)/float64(n.need)), min(40, width-7-draw.Width(count)))+count)
	}
	return lines
}
