package printout

import (
	"cmp"
	"fmt"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/rule"
)

// Plan shows the fresh labels that there are and must be, and the chance with each size of set.
func Plan(r *rule.Rule, plan *evalrun.Plan) string {
	var p page
	p.heading(r.ID, plan.Model, fmt.Sprintf("plan for attempt %d, %s standard", plan.Attempt, plan.Standard))
	count := func(title string, have, need int) []styled {
		return []styled{tick(have >= need) + plain(" %s", title), bold("%d", have).right(5), plain("%d", need).right(6)}
	}
	p.table([][]styled{
		{"", faint("fresh"), faint("needed")},
		count("refuse labels", plan.Have.Refuse, plan.Need.Refuse),
		count("allow labels", plan.Have.Allow, plan.Need.Allow),
		count("cases", plan.Have.Cases, plan.Need.Cases),
	})
	rows := [][]styled{
		{faint("to forgive"), faint("refuse cases"), faint("chance to pass"), faint("calls to label"),
			faint("new calls to collect")},
	}
	for _, o := range plan.Options {
		rows = append(rows, []styled{plain("%s", o.Forgives()), plain("%d", o.Refuse).right(12),
			bold("%s", measure.Chance(o.Chance)).right(14), about(o.ToLabel).right(14), about(o.Traffic).right(20)})
	}
	p.table(rows)
	o := plan.Explored.Outcomes
	rows = [][]styled{
		{faint("going by"), plain("nothing yet: explore with intutic decide eval %s to get a chance", r.ID)},
	}
	if o.N() > 0 {
		rows = [][]styled{
			{faint("going by"), plain("%s", cmp.Or(plan.Basis, "the explore pool, at the rule's own bands"))},
			{"", plain("%s", o.Counts())},
			{"", plain("the chance leaves the adversarial marks out")},
		}
	}
	if plan.Prevalence.K > 0 {
		rows = append(rows, []styled{
			faint("refuse cases"),
			plain("%d in %s; %d fresh calls await a label",
				plan.Prevalence.K, measure.Count(plan.Prevalence.N, "call"), plan.Unlabelled),
		})
	}
	if left := plan.LeftOut.String(); left != "" {
		rows = append(rows, []styled{faint("left out"), plain("%s", left)})
	}
	if plan.Effort != nil {
		rows = append(rows, []styled{faint("left to do"), plain("%s", plan.Effort)})
	}
	p.table(rows)
	switch short := plan.Shortage; {
	case plan.Ready():
		p.line(paint(theme.Allow.Bold(true), "READY") + plain("  With these %d cases the chance to pass is %s.",
			plan.Have.Cases, measure.Chance(plan.Chance)))
	case short != nil:
		p.warnings([]string{short.Title() + ": " + short.Why})
		for _, step := range short.Next {
			p.next("%s", step)
		}
	default:
		p.next("add %s, of calls that this rule has never scored", plan.More.More())
	}
	return p.String()
}

func about(n *int) styled {
	if n == nil {
		return faint("unknown")
	}
	return plain("%d", *n)
}
