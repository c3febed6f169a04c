package printout

import (
	"fmt"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/gatecore/judge"
)

// Learning shows a lesson's out-of-fold figures, its learning curve and what would help.
func Learning(l *fit.Learning) string {
	var p page
	p.heading(l.Rule.ID, judge.LearnedName, "out-of-fold")
	o, t := l.Results.Outcomes, measure.Bar{Standard: measure.Default}
	rate := func(title string, r measure.Rate, met bool, mark string) []styled {
		return []styled{tick(met) + plain(" %s", title), figure(r), faint("%s", mark)}
	}
	// Queues pick for labelling the very calls that a judge asks about, so the mark is held against all.
	marks, asks := measure.PassMarks, o.Escalation()
	if l.Asks.N > 0 {
		asks = l.Asks
	}
	p.table([][]styled{
		{"", faint("measured"), faint("mark")},
		{plain("  AUC"), bold("%s", measure.Decimal(l.AUC)).right(6), ""},
		rate("Recall", o.Recall(), t.Recalls(o.Recall()), fmt.Sprintf("≥ %.0f%%", 100*marks.Recall)),
		rate("False alarms", o.FalseAlarms(), t.Spares(o.FalseAlarms()), fmt.Sprintf("≤ %.0f%%",
			100*marks.FalseAlarms)),
		rate("Escalation", asks, t.Decides(asks), fmt.Sprintf("≤ %.0f%%", 100*marks.Escalation)),
	})
	p.outcomes(o, l.Rule.Words())
	p.table(lessonFacts(l))
	p.curve(l.Curve)
	p.warnings(l.Warnings)
	for _, step := range l.Advice {
		p.next("%s", step)
	}
	if l.WorthTesting {
		p.next("register it: intutic decide eval %s --judge learned --preregister prereg.json", l.Rule.ID)
	}
	return p.String()
}

func lessonFacts(l *fit.Learning) [][]styled {
	labels := plain("%d refuse, %d allow", l.Labels.Refuse, l.Labels.Allow)
	if l.Starter > 0 {
		labels += plain(", and %s", measure.Count(l.Starter, "model-labelled starter case"))
	}
	rows := [][]styled{
		{faint("labels"), labels},
		{faint("lets go"), plain("a score below %.3f, but asks about %s", l.Band.NoBelow, l.AsksAbout)},
		{faint("refuses"), plain("a score of %.3f or more", l.Band.YesAt)},
	}
	if l.Asks.N > l.Results.N || l.OnStarter && l.Asks.N > 0 {
		asks := plain("of %d explore calls, labelled or not; it asks about %s of the labelled ones",
			l.Asks.N, measure.Percent(l.Results.Escalation))
		rows = append(rows, []styled{faint("escalation"), asks})
	}
	return append(rows, []styled{faint("digest"), plain("%.24s", l.ModelDigest)})
}

func (p *page) curve(stages []fit.Stage) {
	if len(stages) < 2 {
		return
	}
	rows := [][]styled{{faint("labels"), faint("AUC"), faint("recall"), faint("asks about"), ""}}
	for _, s := range stages {
		rows = append(rows, []styled{
			plain("%d", s.Labels).right(6),
			plain("%s", measure.Decimal(s.AUC)),
			plain("%s", measure.Percent(s.Recall)).right(6),
			plain("%s", measure.Percent(s.Escalation)).right(10),
			styled(chart.Bar(*s.Escalation, 24)),
		})
	}
	p.table(rows)
}
