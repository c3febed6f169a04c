package printout

import (
	"cmp"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/trial"
)

// Pins shows each pin with its evidence and every doubt about it.
func Pins(pins []trial.Pinned) string {
	var p page
	if len(pins) == 0 {
		p.line(plain("No pins."))
		p.next("to see what a rule needs for one: intutic decide plan RULE")
	}
	for _, pin := range pins {
		mark := faint("·")
		if pin.Current && len(pin.Flags)+len(pin.Cautions) == 0 {
			mark = tick(true)
		} else if pin.Current {
			mark = paint(theme.Ask, "!")
		}
		p.gap = true
		p.line(mark + bold(" %s", cmp.Or(pin.RuleRef, "unknown rule")) + faint(" %.12s on ", pin.RuleHash) + plain("%s",
			cmp.Or(pin.ModelDigest, "no model")))
		if r := pin.Report; r != nil {
			p.evidence(r)
		} else {
			p.line(faint("    %s", pin.File))
		}
		p.line(faint("    kept %s", pin.Kept()))
		if pin.Combiner != nil {
			p.line(plain("    decided by %s", measure.Formula(pin.Combiner)))
		}
		for _, flag := range pin.Flags {
			p.line("    " + paint(theme.Ask, "! ") + plain("%s", flag.Text))
		}
		for _, caution := range pin.Cautions {
			p.line("    " + paint(theme.Ask, "! ") + plain("%s", caution))
		}
	}
	return p.String()
}

func (p *page) evidence(r *trial.Report) {
	p.line(plain("    %.10s, %s, on %s", r.CompletedAt, r.Kind(), r.ModelName()))
	if m := r.Results; m.Outcomes.N() == 0 { // Intutic 3.0 reports rates without their counts
		p.line(plain("    %d cases: recall %s, false alarms %s, escalation %s",
			m.N, measure.Percent(m.Recall), measure.Percent(m.FalseAlarms), measure.Percent(m.Escalation)))
	} else {
		for _, row := range r.Rows()[1:4] {
			p.line(plain("    %-13s", row.Title) + rowFigure(row) + spaces(17-rowFigure(row).cells()) +
				faint(" %s sure it is %s", r.Confidence(), row.Bound()))
		}
	}
	for _, fact := range []trial.Fact{{Name: "Cases", Text: r.OriginList()}, {Name: "Shapes", Text: r.ShapeList()}} {
		if fact.Text != "" {
			p.line(plain("    %-13s%s", fact.Name, fact.Text))
		}
	}
	p.line(faint("    %s", r.EvalRunID))
}
