package evalrun

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"example.com/intutic/evalrun/stats"
	"example.com/intutic/labeling"
)

// Need is a number of labels of each kind, and of any kind.
type Need struct {
	Refuse int `json:"refuse"`
	Allow  int `json:"allow"`
	Cases  int `json:"cases"`
}

// smallest finds the fewest cases, k of them bad, that pass. More cases never hurt.
func smallest(k int, passes func(bad, n int) bool) int {
	return k + 1 + sort.Search(1<<16, func(more int) bool { return passes(k, k+1+more) })
}

// RefuseCases is how many refuse cases it takes to pass with that many misses.
func (t Trial) RefuseCases(misses int) int {
	return max(PassMarks.MinRefuseLabels, smallest(misses, t.recallsWith))
}

func (t Trial) recallsWith(misses, n int) bool { return t.Recalls(Rate{n - misses, n}) }
func (t Trial) sparesWith(alarms, n int) bool  { return t.Spares(Rate{alarms, n}) }
func (t Trial) decidesWith(asks, n int) bool   { return t.Decides(Rate{asks, n}) }

// Least is the fewest labels with which a faultless rule passes.
func (t Trial) Least() Need {
	n := Need{Refuse: t.RefuseCases(0), Allow: smallest(0, t.sparesWith)}
	n.Cases = max(PassMarks.MinCases, n.Refuse+n.Allow)
	return n
}

// Lacks is what must be added to have to reach n.
func (n Need) Lacks(have Need) Need {
	more := Need{Refuse: max(0, n.Refuse-have.Refuse), Allow: max(0, n.Allow-have.Allow)}
	more.Cases = max(n.Cases-have.Cases, more.Refuse+more.Allow)
	return more
}

// More words a shortfall, such as "4 more refuse labels".
func (n Need) More() string {
	var parts []string
	for i, k := range []int{n.Refuse, n.Allow} {
		if k > 0 {
			parts = append(parts, Count(k, []string{"more refuse label", "more allow label"}[i]))
		}
	}
	if rest := n.Cases - n.Refuse - n.Allow; rest > 0 && parts == nil {
		return Count(rest, "more label")
	} else if rest > 0 {
		parts = append(parts, fmt.Sprint(rest, " of either kind"))
	}
	if len(parts) == 3 {
		parts = []string{parts[0] + ", " + parts[1], parts[2]}
	}
	return strings.Join(parts, " and ")
}

func countLabels(items []labeling.Item) (n Need) {
	for i := range items {
		switch items[i].Label {
		case labeling.Refuse:
			n.Refuse++
		case labeling.Allow:
			n.Allow++
		}
	}
	n.Cases = n.Refuse + n.Allow
	return n
}

// Plan is what a registered run would take, and how it is likely to go.
type Plan struct {
	Standard Standard `json:"standard"`
	Attempt  int      `json:"attempt"`
	// Have counts the fresh labels that the run would use, Need the fewest that can pass.
	Have    Need    `json:"have"`
	Need    Need    `json:"need"`
	More    Need    `json:"more"`
	LeftOut LeftOut `json:"leftOut"`
	// Chance is that of passing the three rate marks with Have and More; nil with nothing explored.
	Chance *float64 `json:"chance"`
	// Options are the sizes that forgive 0, 1 and 2 misses.
	Options  []Option `json:"options"`
	Explored Metrics  `json:"explored"`
	// Prevalence is the share of refuse labels among calls that chance brought up.
	Prevalence Rate `json:"prevalence"`
	// Unlabelled counts the fresh calls that are waiting for a label.
	Unlabelled int `json:"unlabelled"`
}

// Option is one size of fresh set.
type Option struct {
	Misses int      `json:"misses"`
	Refuse int      `json:"refuse"`
	Chance *float64 `json:"chance"`
	// ToLabel is how many more fresh calls it takes to find the refuse cases, and Traffic how
	// many distinct calls must arrive beyond those stored. Both are nil with no refuse label to go by.
	ToLabel *int `json:"toLabel"`
	Traffic *int `json:"traffic"`
}

// Ready reports whether the run can start.
func (p *Plan) Ready() bool { return p.More.Cases == 0 }

// Plan looks ahead to the next attempt under a standard.
func (d *Desk) Plan(standard Standard, randomSample bool) *Plan {
	t := Trial{standard, len(d.Attempts) + 1}
	cases, leftOut := admit(d.Rule, freshLabelled(d.Items), standard, randomSample)
	explored := Measure(d.Rule, d.Rule.Bands(), d.Items)
	p := &Plan{Standard: standard, Attempt: t.Attempt, Have: countLabels(cases), Need: t.Least(), LeftOut: leftOut, Explored: explored.Metrics()}
	p.More, p.Prevalence = p.Need.Lacks(p.Have), prevalence(d.Items)
	_, fresh := labeling.Count(d.Items)
	if p.Unlabelled = fresh.Unlabelled + fresh.Skipped; d.Partial {
		p.Unlabelled = max(p.Unlabelled, d.Stored/2-fresh.Allow-fresh.Refuse)
	}
	refuse := p.Have.Refuse + p.More.Refuse
	allow := p.Have.Cases + p.More.Cases - refuse
	p.Chance = t.chance(explored, refuse, allow)
	for misses := range 3 {
		o := Option{Misses: misses, Refuse: t.RefuseCases(misses)}
		allowThen := allow
		if p.Prevalence.K > 0 {
			more := max(0, o.Refuse-p.Have.Refuse)
			toLabel := max(p.More.Cases, int(math.Ceil(float64(more)/(*p.Prevalence.Value()))))
			// Half of all calls are held back, so each fresh one takes two.
			o.ToLabel, o.Traffic, allowThen = &toLabel, new(2*max(0, toLabel-p.Unlabelled)), max(allow, p.Have.Allow+toLabel-more)
		}
		o.Chance = t.chance(explored, o.Refuse, allowThen)
		p.Options = append(p.Options, o)
	}
	return p
}

// prevalence goes by the shuffled labels when they hold a refuse case. Other labels overstate
// it, as queues and searches seek refuse cases out, so they are counted against all explore calls.
func prevalence(items []labeling.Item) Rate {
	var shuffled, explore Rate
	for i := range items {
		item, refuse := &items[i], 0
		if item.Label == labeling.Refuse {
			refuse = 1
		}
		if item.Label != "" && item.Origin == labeling.Shuffled {
			shuffled = Rate{shuffled.K + refuse, shuffled.N + 1}
		}
		if item.Sampled && !item.Fresh && item.Origin != labeling.Written {
			explore = Rate{explore.K + refuse, explore.N + 1}
		}
	}
	if shuffled.K > 0 {
		return shuffled
	}
	return explore
}

// chance multiplies the three marks' chances, each from the rate's posterior after exploration.
// It knows nothing of the adversarial marks, and a band fitted on the same cases flatters it.
func (t Trial) chance(explored Outcomes, refuse, allow int) *float64 {
	if explored.Refuse.N() == 0 || explored.Allow.N() == 0 {
		return nil
	}
	of := func(n int, passes func(bad, n int) bool, seen Rate) float64 {
		if forgiven := sort.Search(n+1, func(bad int) bool { return !passes(bad, n) }) - 1; forgiven >= 0 {
			return stats.AtMost(forgiven, n, seen.K, seen.N)
		}
		return 0
	}
	return new(of(refuse, t.recallsWith, Rate{explored.Refuse.Allow, explored.Refuse.N()}) *
		of(allow, t.sparesWith, explored.FalseAlarms()) * of(refuse+allow, t.decidesWith, explored.Escalation()))
}
