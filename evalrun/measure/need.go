package measure

import (
	"fmt"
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
func (t Bar) RefuseCases(misses int) int {
	return max(PassMarks.MinRefuseLabels, smallest(misses, t.recallsWith))
}

func (t Bar) recallsWith(misses, n int) bool { return t.Recalls(Rate{n - misses, n}) }
func (t Bar) sparesWith(alarms, n int) bool  { return t.Spares(Rate{alarms, n}) }
func (t Bar) decidesWith(asks, n int) bool   { return t.Decides(Rate{asks, n}) }

// Least is the fewest labels with which a faultless rule passes.
func (t Bar) Least() Need {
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

// Labels counts the items' labels.
func Labels(items []labeling.Item) (n Need) {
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

// Chance multiplies the three marks' chances, each from the rate's posterior after exploration.
// It knows nothing of the adversarial marks, and a band fitted on the same cases flatters it.
func (t Bar) Chance(explored Outcomes, asks Rate, refuse, allow int) *float64 {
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
		of(allow, t.sparesWith, explored.FalseAlarms()) * of(refuse+allow, t.decidesWith, asks))
}
