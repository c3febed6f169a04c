package evalrun

import (
	"context"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// ListQuery chooses calls. Pool "" is each pool that has the queue; Limit 0 is every call.
type ListQuery struct {
	Pool, Queue, Filter string
	Limit               int
}

// Listing is the calls of a queue, in its order.
type Listing struct {
	Calls []ListedCall `json:"calls"`
	// Matches counts the calls that the limit was applied to. Partial means that the store may hold more.
	Matches int  `json:"matches"`
	Partial bool `json:"partial"`
}

// ListedCall is a call and, in the explore pool, what the model made of it.
type ListedCall struct {
	labeling.Listed
	Outcome rule.Outcome                `json:"outcome,omitempty"`
	Answers map[string]decidelog.Answer `json:"answers,omitempty"`
	Item    labeling.Item               `json:"-"`
}

// Standing is the call's review in one word.
func (l ListedCall) Standing() string { return l.Item.Standing() }

// List scores nothing: it shows the answers that are cached or logged, whose calls become seen.
func (b *Bench) List(ctx context.Context, q ListQuery) (Listing, error) {
	queues, err := labeling.QueuesNamed(q.Pool, q.Queue)
	if err != nil {
		return Listing{}, err
	}
	filter, err := labeling.ParseFilter(q.Filter)
	if err != nil {
		return Listing{}, advice.About(err).Next("a filter is %s", labeling.FilterHelp)
	}
	if b, err = b.forQueue(q.Queue); err != nil {
		return Listing{}, err
	}
	sample := max(labeling.DeskSample, q.Limit)
	if q.Limit <= 0 {
		sample, q.Limit = labeling.All, labeling.All
	}
	set, err := b.Matching(filter, sample)
	j := b.Judge()
	if err == nil && len(set.Items) > 0 && slices.ContainsFunc(queues, func(q labeling.Queue) bool { return !q.Fresh }) {
		digest := b.Model(ctx).Digest
		j.Combiner = pin.For(b.pins(), digest).Reducer()
		err = b.Reveal(set.Items, digest)
	}
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Calls: []ListedCall{}, Partial: set.Partial}
	for _, queue := range queues {
		picked := queue.Pick(j, set.Items, filter)
		listing.Matches += len(picked)
		for _, n := range picked[:min(len(picked), q.Limit)] {
			item := set.Items[n]
			l := ListedCall{item.Listed(), item.Logged, decidelog.Answers(b.Rule, item.Answer), item}
			if item.Answered() {
				l.Outcome = j.Verdict(item.Answer).Outcome
			}
			listing.Calls = append(listing.Calls, l)
		}
	}
	return listing, nil
}

// forQueue is the bench whose judge orders a queue. The likely queue always goes by a judge that
// has learned from the labels as they are now.
func (b *Bench) forQueue(name string) (*Bench, error) {
	if name != labeling.Likely {
		if b.Kind == judge.Learned && b.Learned == nil {
			return b.Using(judge.Model), nil // whose logged answers are all that there is to show
		}
		return b, nil
	}
	m, err := b.material(Offer{})
	if err != nil {
		return nil, err
	}
	if countLabels(m.Items).Refuse == 0 {
		return nil, advice.Errorf("the likely queue needs one refuse label in the explore pool to start from").
			Next("find one with intutic labels list %s --pool explore and some words", b.Rule.ID)
	}
	return b.Using(judge.Learned).Sketch(m)
}

// statsSample bounds the memory that counting takes, since twins are grouped in it.
const statsSample = 100_000

// LabelStats is how far the labelling of a rule has come.
type LabelStats struct {
	Explore labeling.Tally `json:"explore"`
	Fresh   labeling.Tally `json:"fresh"`
	// Stored counts the calls of the rule's tools. Partial means that only some of the unlabelled ones were tallied.
	Stored     int         `json:"stored"`
	Partial    bool        `json:"partial"`
	Agreements []Agreement `json:"agreements"`
}

// LabelStats counts both pools. It reads no answer.
func (b *Bench) LabelStats() (LabelStats, error) {
	set, err := b.Load(statsSample)
	s := LabelStats{Stored: set.Stored, Partial: set.Partial, Agreements: Agreements(set.Items)}
	s.Explore, s.Fresh = labeling.Count(set.Items)
	return s, err
}
