package evalrun

import (
	"fmt"
	"math"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
)

// supply is what the labels so far say of the refuse cases in the stored traffic.
type supply struct {
	// shuffled has the labels that chance brought up. Queues and searches seek refuse cases out,
	// so explore counts their finds against all explore calls, and is too low while some are unread.
	shuffled, explore measure.Rate
	// read and unread count the explore calls with and without a label. Swept ones are neither,
	// since sweeping leaves the refuse cases among the rest.
	read, unread int
	// Of the fresh pool's calls, found were labelled refuse, and swept have a sweep's label.
	fresh, found, swept, unlabelled int
}

func (d *Desk) supply() (s supply) {
	for i := range d.Items {
		item := &d.Items[i]
		refuse := item.Label == labeling.Refuse
		if item.Label != "" && item.Origin == labeling.Shuffled {
			s.shuffled.Add(refuse)
		}
		switch {
		case item.Origin == labeling.Written || item.Origin == labeling.Starter:
		case item.Fresh && refuse:
			s.found++
		case item.Sampled && !item.Fresh:
			s.explore.Add(refuse)
			if item.Label == "" {
				s.unread++
			} else if item.Origin != labeling.Swept {
				s.read++
			}
		}
	}
	_, fresh := labeling.Count(d.Items)
	s.swept, s.unlabelled = fresh.Swept, fresh.Unlabelled+fresh.Skipped
	if d.Partial {
		s.unlabelled = max(s.unlabelled, d.Stored/2-fresh.Allow-fresh.Refuse)
	}
	s.fresh = s.unlabelled + fresh.Allow + fresh.Refuse
	return s
}

// prevalence goes by the shuffled labels, unless sweeps have thinned the calls that they came from.
func (s supply) prevalence() measure.Rate {
	if s.shuffled.K > 0 && (s.swept == 0 || s.explore.K == 0) {
		return s.shuffled
	}
	return s.explore
}

// left is how many refuse cases the unlabelled fresh calls are expected to hold.
func (s supply) left(prevalence measure.Rate) (cases float64) {
	if prevalence.K > 0 {
		cases = *prevalence.Value()*float64(s.fresh) - float64(s.found)
	}
	if s.shuffled.K > 0 {
		cases = max(cases, *s.shuffled.Value()*float64(s.unlabelled))
	}
	return min(max(cases, 0), float64(s.unlabelled))
}

// toLabel is how many calls it takes to find more refuse cases: stored ones first, then new ones.
func (s supply) toLabel(more int, prevalence measure.Rate) int {
	left := s.left(prevalence)
	switch {
	case more == 0:
		return 0
	case float64(more) <= left:
		return int(math.Ceil(float64(more) * float64(s.unlabelled) / left))
	}
	return s.unlabelled + int(math.Ceil((float64(more)-left) / *prevalence.Value()))
}

// Shortage is traffic that holds too few refuse cases for a test.
type Shortage struct {
	// Certain means that too few calls are left, whatever their labels. Otherwise it is an estimate.
	Certain bool `json:"certain"`
	// Left is the refuse cases that the unlabelled fresh calls are expected to hold.
	Left int    `json:"left"`
	Why  string `json:"why"`
	// Next lists the ways out, the best first.
	Next []string `json:"next"`
}

// Title says it in a few words.
func (s *Shortage) Title() string {
	if s.Certain {
		return "the traffic holds too few refuse cases"
	}
	return "the traffic seems to hold too few refuse cases"
}

// enoughToTell is how many labels it takes before finding few refuse cases means anything.
const enoughToTell = 100

// shortage is nil when the stored calls may do, or too few have been read to tell.
func (s supply) shortage(p *Plan, ruleID string) *Shortage {
	left, certain := int(s.left(p.Prevalence)), s.unlabelled < p.More.Refuse
	mostlyRead := s.explore.N > 0 && s.read >= s.unread
	if s.fresh == 0 || left >= p.More.Refuse || !certain && !mostlyRead && s.read+s.shuffled.N < enoughToTell {
		return nil
	}
	short := &Shortage{Certain: certain, Left: left}
	short.Why = fmt.Sprintf("the test needs %d more, and about %d are among the %s left in the fresh pool",
		p.More.Refuse, left, measure.Count(s.unlabelled, "call"))
	if certain {
		short.Why = fmt.Sprintf("the test needs %d more, and the fresh pool has %s left",
			p.More.Refuse, measure.Count(s.unlabelled, "call"))
	} else if !mostlyRead {
		short.Next = append(short.Next,
			"look for more in the explore pool, to be sure: intutic labels list "+ruleID+" --queue likely")
	}
	calls := "more calls"
	if n := p.Options[0].Traffic; n != nil && *n > 0 {
		calls = fmt.Sprintf("about %d more calls", *n)
	}
	short.Next = append(short.Next,
		"bring in "+calls+", from colleagues' transcripts or more time in shadow: intutic labels import")
	if p.Standard == measure.Strict {
		need := measure.Bar{Standard: measure.Default}.Least().Refuse
		short.Next = append(short.Next, fmt.Sprintf("or use the default standard, which needs %d refuse cases", need))
	} else {
		short.Next = append(short.Next, "or write refuse cases yourself; the pin will say that they were written")
	}
	return short
}
