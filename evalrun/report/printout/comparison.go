package printout

import (
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
)

// Comparison shows two sides' rates, the tests of their differences and the calls that flipped.
func Comparison(c *measure.Comparison) string {
	var p page
	for i, side := range []measure.Side{c.A, c.B} {
		p.line(paint(theme.Focus.Bold(true), "%c  ", 'A'+i) + bold("%s", side.By.Rule.ID) + faint(" %.12s on ",
			side.RuleHash) + plain("%s", side.Model))
		if side.MsPerCall != nil {
			p.line(faint("   AUC %s  ", measure.Decimal(side.AUC)) + plain("adds %s to a call",
				measure.Milliseconds(*side.MsPerCall)))
			continue
		} else if !side.Judge.Asks() {
			p.line(faint("   AUC %s  ", measure.Decimal(side.AUC)) + plain("%.24s", side.ModelDigest))
			continue
		}
		for _, q := range side.By.Rule.Questions {
			ask, _ := q.Meanings()
			p.line(faint("   AUC %s  ", measure.Decimal(side.Questions[q.Name].AUC)) +
				plain("%s: %s", q.Name, ask).cut(width-14))
		}
	}
	p.table(sideBySide("A", "B", c.A.Results.Outcomes, c.B.Results.Outcomes, c.A.Bounds))
	rows := [][]styled{{"", faint("only A"), faint("only B"), faint("p, by McNemar's exact test")}}
	for i, paired := range []measure.Paired{c.Misses, c.FalseAlarms, c.Errors, c.Escalations} {
		rows = append(rows, []styled{plain("%s", []string{"Misses", "False alarms", "All errors", "Escalations"}[i]),
			plain("%d", paired.OnlyA).right(6), plain("%d", paired.OnlyB).right(6), plain("%.3g", paired.P)})
	}
	p.table(rows)
	for _, f := range c.Flipped[:min(2*listed, len(c.Flipped))] {
		change := paint(theme.Refuse, "▼ worse ")
		if f.Better {
			change = paint(theme.Allow, "▲ better")
		}
		p.line("  " + change + "  " + outcomeWord(f.From, c.A.By.Rule.Words()) + " → " +
			outcomeWord(f.To, c.B.By.Rule.Words()) + faint("  %s, labelled %s", f.ID, f.Label))
		p.line(callLine(f.Item.Call.Call))
	}
	if more := len(c.Flipped) - 2*listed; more > 0 {
		p.line(faint("  and %d more; --json lists them all", more))
	}
	p.warnings(c.Warnings)
	p.line(bold("%d of %s flipped. ", len(c.Flipped), measure.Count(c.N, "case")) + plain("%s", c.Finding()))
	return p.String()
}
