package printout

import (
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/rule"
)

// Registration says what has been frozen, and what the run will need.
func Registration(r *rule.Rule, model score.Model, reg *trial.Registration, attempt int, path string) string {
	var p page
	p.heading(r.ID, model.String(), "registered in "+path)
	rows := [][]styled{
		{faint("registration"), plain("%.12s", reg.Hash())},
		{faint("rule"), plain("%.12s", reg.RuleHash)},
		{faint("judge"), plain("%s", reg.ModelDigest)},
	}
	for _, q := range r.Questions {
		if !reg.Judge.Asks() {
			break
		}
		rows = append(rows, []styled{faint("band"), plain("%s: %s", q.Name, measure.DescribeBand(q.Band, r.Words()))})
	}
	need := measure.Bar{Standard: reg.Standard, Attempt: attempt}.Least()
	rows = append(rows, []styled{faint("standard"), plain("%s, attempt %d", reg.Standard, attempt)},
		[]styled{
			faint("needs"),
			plain("%d fresh cases or more, with at least %d refuse and %d allow", need.Cases, need.Refuse, need.Allow),
		})
	if reg.RandomSample {
		rows = append(rows, []styled{faint("declared"), plain("the labels file is a random sample")})
	}
	p.table(rows)
	if c := reg.Combiner; c != nil {
		p.warnings([]string{
			"a combiner will replace when, in this run and at the gate: " + measure.Formula(c) + ", " +
				measure.DescribeBand(*c.Band, r.Words()),
			"to keep when, delete " + path + " and register with --no-combiner",
		})
	}
	p.next("no label was read; to run it: intutic decide eval %s --preregister %s --labels fresh.jsonl (or --stored)",
		r.ID, path)
	return p.String()
}
