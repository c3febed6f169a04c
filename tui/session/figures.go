package session

import (
	"sync"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
)

// Figures are what the panels show, each worked out once between changes. Only explore calls
// have answers, so no fresh label reaches a rate.
type Figures struct {
	Explore, Fresh labeling.Tally
	// Unscored counts the explore calls that have no answer.
	Unscored int
	// Partial means that the desk holds a sample of the store.
	Partial bool
	// Outcomes are at the rule's own bands.
	Outcomes measure.Outcomes
	// Picked means that a score chose some of the labelled calls, so Outcomes have no bounds.
	Picked bool
	// Calls is what becomes of the explore calls, or of a random sample; it is empty with neither.
	Calls  func() measure.Three
	Series func() []Series
	// AUC is that of the judge as a whole.
	AUC func() *float64
	// Plan is for the standard that is registered, or else the default.
	Plan       func() *evalrun.Plan
	Next       func() (evalrun.Step, string)
	Agreements func() []measure.Agreement

	revision int
}

// Figures gives those of the desk as it is now.
func (s *Session) Figures() *Figures {
	if s.figures != nil && s.figures.revision == s.Revision {
		return s.figures
	}
	d := s.Desk
	f := &Figures{revision: s.Revision, Outcomes: measure.Labelled(d.Judge(), d.Items), Next: sync.OnceValues(d.Next)}
	f.Explore, f.Fresh = labeling.Count(d.Items)
	f.Partial = d.Partial
	f.Picked = measure.Picked(d.Items) > 0 && !measure.LabelledWhole(d.Set)
	for i := range d.Items {
		if item := &d.Items[i]; !item.Fresh && !item.Answered() {
			f.Unscored++
		}
	}
	f.Calls = sync.OnceValue(func() measure.Three { return measure.SampledCalls(d.Judge(), d.Items) })
	f.Series = sync.OnceValue(func() []Series { return SeriesOf(d.Judge(), d.Items) })
	f.AUC = sync.OnceValue(func() *float64 { return measure.AUC(d.Judge(), d.Items) })
	f.Plan = sync.OnceValue(func() *evalrun.Plan {
		if d.Registered() {
			return d.Estimate(d.Plan(d.Registration.Standard, d.Registration.RandomSample))
		}
		return d.Estimate(d.Plan(measure.Default, false))
	})
	f.Agreements = sync.OnceValue(func() []measure.Agreement { return measure.Agreements(d.Items) })
	s.figures = f
	return f
}
