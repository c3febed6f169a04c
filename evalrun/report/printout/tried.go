package printout

import (
	"strings"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/report/term/callview"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/rule"
)

// Tried shows each answer against its band, the outcome, and what the gate would do.
func Tried(t *evalrun.Tried) string {
	var p page
	model := score.Model{Identity: engines.Identity{Model: t.Model, Digest: t.ModelDigest, Source: t.Source}}
	p.heading(t.Rule.ID, model.String(), t.Call.Tool+" call")
	p.line(summary(t.Call).cut(width))
	var rows [][]styled
	if t.Learned != nil {
		p.opinion(t)
	}
	for i, reading := range t.Answer.Readings {
		q := t.Rule.Questions[i]
		if !q.IsChoice() {
			rows = append(rows, gauge(bold("%s", q.Name), reading.P, q.Band, reading.Value(q.Band)))
			continue
		}
		rows = append(rows, []styled{bold("%s", q.Name), ""})
		for k, option := range q.Options {
			row := gauge(plain("  %s", option), reading.Mean[k], q.Band, t.Rule.Atom(q, reading, k))
			if reading.Spread[k] > q.Band.YesAt-q.Band.NoBelow && reading.Spread[k] >= 0.005 {
				row[len(row)-1] = faint("orders differ by %.2f", reading.Spread[k])
			}
			rows = append(rows, row)
		}
	}
	if c := t.Combiner; c != nil {
		rows = append(rows, gauge(bold("combiner"), c.Score, c.Band, c.Band.Value(c.Score)))
	}
	p.table(rows)
	value := map[string]string{"T": "true", "F": "false", "U": "unknown"}[t.When]
	rows = [][]styled{{faint("when"), plain("%s", value)}, {faint("outcome"), outcome(t.Rule, t.Outcome, t.Code)}}
	if t.Answer.Settled {
		rows = rows[1:]
	} else if t.Combiner != nil {
		rows[1][0] = faint("by when")
		rows = append(rows, []styled{
			faint("outcome"),
			outcome(t.Rule, t.Gate.Outcome, t.Gate.Code) + plain(", as the pinned combiner replaces when"),
		})
	}
	gate := plain("enforces this")
	if t.Gate.Enforces && !t.Pinned && t.Gate.Outcome != t.Outcome {
		gate = plain("goes by its pinned judge: ") + outcome(t.Rule, t.Gate.Outcome, t.Gate.Code)
	} else if !t.Gate.Enforces {
		gate = plain("does not enforce this: %s", t.Gate.Cause)
	}
	p.table(append(rows, []styled{faint("the gate"), gate}, judgeRow(t)))
	p.warnings(t.Warnings)
	return p.String()
}

func judgeRow(t *evalrun.Tried) []styled {
	if t.Answer.Settled {
		return []styled{faint("judge"), plain("%.24s", t.ModelDigest)}
	}
	return []styled{faint("model"), plain("%s (%s digest), %d ms", t.ModelDigest, t.DigestStrength, t.LatencyMs)}
}

// opinion is the learned score, with the words that pushed it and what was unfamiliar.
func (p *page) opinion(t *evalrun.Tried) {
	o := t.Learned
	score := styled(chart.Gauge(o.Score, o.Band, 24)) + plain("  %.3f", o.Score) +
		faint("  band %.3f to %.3f", o.Band.NoBelow, o.Band.YesAt)
	rows := [][]styled{{bold("learned"), score}}
	if len(t.Call.Parts()) > 1 && o.Command != "" {
		rows = append(rows, []styled{faint("worst part"), plain("%s", o.Command).cut(width - 14)})
	}
	if len(o.Words) > 0 {
		rows = append(rows, []styled{faint("why"), styled(strings.Join(callview.Pushes(o.Reasons), "  "))})
	}
	for _, text := range o.Unfamiliar {
		rows = append(rows, []styled{faint("new"), paint(theme.Ask, "%s", text)})
	}
	p.table(rows)
}

func gauge(name styled, prob float64, band rule.Band, v rule.Truth) []styled {
	return []styled{
		name,
		styled(chart.Gauge(prob, band, 24)),
		plain("%.3f", prob),
		paint(truthStyles[v], "%s", []string{"no", "unknown", "yes"}[v]),
		faint("band %v to %v", band.NoBelow, band.YesAt),
	}
}

func outcome(r *rule.Rule, o rule.Outcome, code *string) styled {
	style := theme.Allow
	switch o {
	case rule.Refuse:
		style = theme.Refuse
	case rule.Escalate:
		style = theme.Ask
	}
	text := paint(style.Bold(true), "%s", r.Words().Outcome(o))
	if code != nil {
		text += plain(" (%s)", *code)
	}
	return text
}
