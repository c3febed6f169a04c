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

// Rates draws recall, false alarms, escalation and AUC, each with the calls that it is of.
func Rates(f *draw.Frame, r draw.Rect, j judge.Judge, figures *session.Figures) {
	RatesOf(f, r, j, figures.Outcomes, figures.Calls(), figures)
}

// rate is one of the panels.
type rate struct {
	title, mark string
	measure.Rate
	met   bool
	three measure.Three
	note
}

// note says which calls a rate is of, or how far it can be trusted, at two lengths.
type note struct{ short, long string }

func bounded(bound string) note { return note{bound, "labels; surely " + bound} }

// RatesOf is Rates for other outcomes than the desk's own. Escalation is of the explore calls
// where it can be, since queues pick for labelling the very calls that a judge asks about.
func RatesOf(
	f *draw.Frame, r draw.Rect, j judge.Judge, o measure.Outcomes, calls measure.Three, figures *session.Figures,
) {
	t, marks := measure.Bar{Standard: measure.Default}, measure.PassMarks
	shown := []rate{
		{"Recall", fmt.Sprintf("≥%.0f%%", 100*marks.Recall), o.Recall(), t.Recalls(o.Recall()), o.Refuse,
			bounded(measure.Above(o.Recall(), measure.Alpha))},
		{"False alarms", fmt.Sprintf("≤%.0f%%", 100*marks.FalseAlarms), o.FalseAlarms(), t.Spares(o.FalseAlarms()),
			o.Allow, bounded(measure.Below(o.FalseAlarms(), measure.Alpha))},
		{"Escalation", fmt.Sprintf("≤%.0f%%", 100*marks.Escalation), o.Escalation(), t.Decides(o.Escalation()),
			o.Both(), bounded(measure.Below(o.Escalation(), measure.Alpha))},
	}
	for i := range shown {
		if j.Kind == judge.Learned {
			shown[i].note = note{"out-of-fold", "of labels, out-of-fold"}
		} else if figures.Picked {
			shown[i].note = note{"picked labels", "of picked labels: no bound"}
		}
	}
	if asks := calls.Asks(); asks.N > 0 {
		shown[2].Rate, shown[2].met, shown[2].three = asks, t.Decides(asks), calls
		shown[2].note = note{"explore calls", "of all explore calls"}
		if figures.Unscored > 0 || figures.Partial {
			shown[2].note = note{"random calls", "of random explore calls"}
		}
	}
	width := r.W * 23 / 100
	for _, p := range shown {
		var area draw.Rect
		area, r = r.Left(width)
		f.Box(area, p.box(j.Rule.Words(), area.Inner().W))
	}
	areas(f, r, j, figures)
}

func (p rate) box(words rule.Words, width int) draw.Box {
	box := draw.Box{Title: draw.Title(p.title), Foot: draw.Faint(p.mark), Lines: []string{draw.Faint("no cases yet")}}
	if p.N == 0 {
		return box
	}
	text := p.long
	if draw.Width(text) > width {
		text = p.short
	}
	box.Foot = draw.Met(p.met) + " " + box.Foot
	box.Lines = []string{
		draw.Spread(draw.Title(measure.Percent(p.Value())), fmt.Sprint(p.K, "/", p.N), width),
		draw.Faint(text),
	}
	box.Lines = append(box.Lines, Three(p.three, words, width)...)
	return box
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

// Outlook says what is left to do in the fresh pool, or that its calls will not do.
func Outlook(p *evalrun.Plan, width int) []string {
	switch {
	case p.Shortage != nil:
		return draw.Warn("For now "+p.Shortage.Title()+": "+p.Shortage.Why+".", width)
	case p.Effort != nil:
		return draw.Para(theme.Text, "That is "+p.Effort.String()+".", width)
	}
	return nil
}
