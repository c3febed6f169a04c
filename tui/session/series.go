package session

import (
	"cmp"
	"slices"
	"sync"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Series is the probabilities of a yes/no question, or of one option of a choice.
type Series struct {
	measure.Series
	// Tested means that the rule's `when` names it.
	Tested bool
	// Area is the AUC, or nil without both labels. An option that marks allow cases is read the
	// other way round, and then Reversed.
	Area  func() (auc *float64, reversed bool)
	Curve func() []stats.Point
}

// SeriesOf lists a rule's series, those that `when` tests first and in its order.
// A learned judge has only its score.
func SeriesOf(j judge.Judge, items []labeling.Item) (all []Series) {
	r := j.Rule
	place := func(s measure.Series) uint {
		if s.Question == measure.LearnedScore {
			return 0
		}
		return uint(slices.IndexFunc(r.When.Atoms(), func(atom *rule.Expr) bool {
			return atom.Question == r.Questions[s.Question].Name && (s.Option < 0 || atom.Option == s.Name)
		}))
	}
	for _, one := range measure.SeriesOf(j, items) {
		isLearned := one.Question == measure.LearnedScore
		if isLearned && j.Kind.Asks() {
			continue
		}
		// A choice's own probability says how sure the model was, and not of what.
		if !isLearned && one.Option < 0 && r.Questions[one.Question].IsChoice() {
			continue
		}
		s := Series{Series: one, Tested: int(place(one)) >= 0}
		s.Area = sync.OnceValues(func() (*float64, bool) {
			auc := one.AUC()
			if auc != nil && *auc < 0.5 && one.Option >= 0 {
				return new(1 - *auc), true
			}
			return auc, false
		})
		s.Curve = sync.OnceValue(func() []stats.Point {
			high, low := one.Refuse, one.Allow
			if _, reversed := s.Area(); reversed {
				high, low = low, high
			}
			return thinned(stats.ROC(high, low))
		})
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(x, y Series) int { return cmp.Compare(place(x.Series), place(y.Series)) })
	return all
}

// thinned drops the points of a curve that no terminal could tell from the one before.
func thinned(curve []stats.Point) []stats.Point {
	kept := curve[:1]
	for i, p := range curve[1:] {
		if last := kept[len(kept)-1]; p.X-last.X+p.Y-last.Y > 0.002 || i == len(curve)-2 {
			kept = append(kept, p)
		}
	}
	return kept
}
