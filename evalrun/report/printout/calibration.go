package printout

import (
	"math"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/rule"
)

// Calibration shows a combiner beside `when` on held-out cases, with its reliability diagram.
func Calibration(r *rule.Rule, c *fit.Calibration) string {
	var p page
	p.heading(r.ID, c.ModelDigest, "candidate combiner")
	p.table([][]styled{
		{faint("score"), bold("%s", measure.Formula(&c.Combiner))},
		{faint("band"), plain("%s", measure.DescribeBand(c.Band, r.Words()))},
		{faint("fitted on"), plain("%s (%d refuse)", measure.Count(c.FittedOn.Cases, "case"), c.FittedOn.Refuse)},
		{faint("held out"), plain("%s, by %s", measure.Count(c.HeldOut.Results.N, "case"), c.HeldOut.Method)},
		{faint("Brier score"),
			plain("%.3f", c.HeldOut.Brier) + faint("  0 is perfect; the share of refuse cases alone scores %.3f",
				c.HeldOut.BrierBase)},
	})
	p.table(sideBySide("combiner", "when", c.HeldOut.Results.Outcomes, c.HeldOut.When.Outcomes, c.HeldOut.Bounds))
	rows := [][]styled{
		{faint("score"), faint("cases"), faint("mean"), faint("refuse"),
			faint("○ mean score  ● share labelled refuse")},
	}
	for _, bin := range c.HeldOut.Reliability {
		rows = append(rows, []styled{
			plain("%.1f to %.1f", bin.From, bin.To),
			plain("%d", bin.N).right(5),
			plain("%.2f", bin.MeanP),
			plain("%.2f", bin.Rate).right(6),
			reliability(bin),
		})
	}
	p.table(rows)
	p.warnings(c.Warnings)
	p.next("nothing changes yet; the next registration of this rule will carry it in place of when")
	return p.String()
}

// reliability puts what was promised and what came true on one scale, with the gap between them.
func reliability(bin stats.Bin) (line styled) {
	const cells = 37
	said, was := int(math.Round(bin.MeanP*(cells-1))), int(math.Round(bin.Rate*(cells-1)))
	for x := range cells {
		switch {
		case x == was:
			line += bold("●")
		case x == said:
			line += paint(theme.Focus, "○")
		case x > min(said, was) && x < max(said, was):
			line += paint(theme.Ask, "─")
		default:
			line += paint(theme.Border, "·")
		}
	}
	return line
}

// sideBySide has the three rates of two ways to decide, on the same cases. Each has its bound,
// unless the first has none because a score picked the cases.
func sideBySide(nameA, nameB string, a, b measure.Outcomes, first measure.Bounds) [][]styled {
	bounded, heading := first != measure.Bounds{}, faint("95%% sure")
	if !bounded {
		heading = faint("on picked labels")
	}
	row := func(
		title string, rate func(measure.Outcomes) measure.Rate, bound func(measure.Rate, float64) string,
	) []styled {
		cells := []styled{plain("%s", title)}
		for _, o := range []measure.Outcomes{a, b} {
			worst := faint("no bound")
			if bounded {
				worst = faint("%s", bound(rate(o), measure.Alpha))
			}
			cells = append(cells, figure(rate(o)), worst)
		}
		return cells
	}
	return [][]styled{
		{"", bold("%s", nameA), heading, bold("%s", nameB), heading},
		row("Recall", measure.Outcomes.Recall, measure.Above),
		row("False alarms", measure.Outcomes.FalseAlarms, measure.Below),
		row("Escalation", measure.Outcomes.Escalation, measure.Below),
	}
}
