package session

import (
	"context"
	"math/bits"
	"slices"
	"time"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
)

// The tasks that fetch a queue's calls from beyond the desk's sample: by the indexes, and then by
// looking at every call.
const (
	lookingUp      = "searching"
	lookingThrough = "ranking the store"
)

// mostFetched is how many calls each of them puts on the desk.
const mostFetched = 300

type reaching struct {
	// sought is the queue that they are for.
	sought sought
	// lookedUp is how things stood when the first last began, and lookedThrough when the second did.
	lookedUp      standing
	lookedThrough map[sought]standing
	// fetched are the ids that they brought, which stay on the desk when it is loaded again.
	fetched map[string][]int64
}

type sought struct {
	fresh         bool
	queue, search string
}

// standing changes when a task may find something new.
type standing struct {
	rule, model           string
	learned               bool
	labels, refuse, calls int
}

// Reach keeps the desk supplied with a queue's first calls, when it holds only a sample. The
// filter is what search reads as.
func (s *Session) Reach(q queue.Queue, filter queue.Filter, search string) {
	if want := (sought{q.Fresh, q.Name, search}); want != s.sought {
		s.stopReaching()
		s.sought, s.lookedUp = want, standing{}
	}
	if !s.Desk.Partial || !q.Unreviewed() || filter.Empty() && !q.Ranked() || s.Work.Task(lookingUp) != nil {
		return
	}
	often, seldom := s.standings()
	switch {
	case often != s.lookedUp:
		s.lookedUp = often
		s.lookUp(q, filter)
	case q.Ranked() && seldom != s.lookedThrough[s.sought] && s.Work.Task(lookingThrough) == nil:
		if s.lookedThrough == nil {
			s.lookedThrough = map[sought]standing{}
		}
		s.lookedThrough[s.sought] = seldom
		s.lookThrough(q, filter)
	}
}

// Reaching reports whether more calls may be about to join the queue.
func (s *Session) Reaching() bool {
	return s.Work.Task(lookingUp) != nil || s.Work.Task(lookingThrough) != nil
}

// standings are for the two tasks. The slow one runs again only when there is a good deal more to go by.
func (s *Session) standings() (often, seldom standing) {
	f := s.Figures()
	labels := f.Explore.Allow + f.Explore.Refuse
	often = standing{rule: s.Desk.Rule.Hash, model: string(s.Desk.Kind), learned: s.Desk.Learned != nil}
	if s.Desk.Kind.Asks() {
		often.model += s.Desk.Model.Model
	}
	seldom = often
	often.labels, often.refuse = (labels+f.Fresh.Allow+f.Fresh.Refuse)/20, min(f.Explore.Refuse, 20)
	often.calls = s.Desk.Stored
	seldom.labels, seldom.refuse = labels/100, bits.Len(uint(f.Explore.Refuse))
	seldom.calls = s.Desk.Stored / labeling.DeskSample
	return often, seldom
}

func (s *Session) stopReaching() {
	s.Work.Stop(lookingUp)
	if s.Work.Task(lookingThrough) != nil {
		s.Work.Stop(lookingThrough)
		delete(s.lookedThrough, s.sought)
	}
}

func (s *Session) newReach(q queue.Queue, filter queue.Filter) *evalrun.Reach {
	d := s.Desk
	r := evalrun.NewReach(d.Scorer, d.Judge(), d.Model.Digest, d.Items)
	r.Queue, r.Filter, r.Limit = q, filter, mostFetched
	return r
}

func (s *Session) lookUp(q queue.Queue, filter queue.Filter) {
	reach, desk := s.newReach(q, filter), s.Desk
	s.Work.Start(lookingUp, func(ctx context.Context, _ func(Progress)) Then {
		items, err := reach.Quick(ctx)
		return s.arrive(ctx, desk, lookingUp, items, err)
	})
}

func (s *Session) lookThrough(q queue.Queue, filter queue.Filter) {
	reach, desk := s.newReach(q, filter), s.Desk
	var explore []labeling.Item
	if desk.Kind == judge.Model && desk.Model.Err == nil && s.Figures().Explore.Refuse > 0 {
		explore = exploreItems(desk)
	}
	s.Work.Start(lookingThrough, func(ctx context.Context, report func(Progress)) Then {
		progress := seldomReport(report)
		items, err := reach.Thorough(ctx, progress)
		if err == nil && explore != nil {
			var worth []labeling.Item
			worth, err = worthAsking(ctx, desk, explore, filter, progress)
			items = append(items, labeling.Missing(items, worth)...)
		}
		return s.arrive(ctx, desk, q.Name, items, err)
	})
}

// worthAsking picks calls for the model, which is too slow to be asked about them all. A judge that is
// learned from the labels on the spot picks them, and its scores are not kept.
func worthAsking(
	ctx context.Context, desk *evalrun.Desk, explore []labeling.Item, filter queue.Filter, progress func(int, int),
) ([]labeling.Item, error) {
	material, err := fit.Gather(desk.Scorer, explore)
	if err != nil || !slices.ContainsFunc(material.Items, func(i labeling.Item) bool {
		return i.Label == labeling.Refuse
	}) {
		return nil, nil // not every rule can be learned
	}
	sketch, err := fit.Sketch(desk.Scorer, material)
	if err != nil {
		return nil, err
	}
	reach := evalrun.NewReach(sketch, sketch.Judge(), "", explore)
	reach.Queue, reach.Filter, reach.Limit = queue.Of(false, queue.Likely), filter, mostFetched/3
	items, err := reach.Thorough(ctx, progress)
	if err != nil {
		return nil, err
	}
	for i := range items {
		items[i].Answer = judge.Answer{}
	}
	return items, desk.Reveal(items, desk.Model.Digest)
}

// seldomReport spares the screen a frame for every page, and says nothing of work that is soon done.
func seldomReport(report func(Progress)) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) > 300*time.Millisecond {
			last = time.Now()
			report(Progress{Done: done, Total: total})
		}
	}
}

// arrive puts fetched calls on the desk. They take the place of the last under that name when it is next loaded.
func (s *Session) arrive(ctx context.Context, desk *evalrun.Desk, name string, items []labeling.Item, err error) Then {
	if ctx.Err() != nil {
		return nil
	}
	return func() {
		if !s.Still(desk) {
			s.lookedUp, s.lookedThrough = standing{}, nil
			return
		}
		if s.Failed("The search failed", err) {
			return
		}
		if s.fetched == nil {
			s.fetched = map[string][]int64{}
		}
		s.fetched[name] = nil
		for i := range items {
			s.fetched[name] = append(s.fetched[name], items[i].ID)
		}
		items = labeling.Missing(s.Desk.Items, items)
		if len(items) == 0 {
			return
		}
		s.Add(items)
		s.Learn()
		if slices.ContainsFunc(items, func(i labeling.Item) bool { return !i.Fresh && !i.Answered() }) {
			s.Work.Stop(Scoring) // it starts afresh, with these ahead of the sample
			s.Score()
		}
	}
}

func (s *Session) fetchedIDs() (all []int64) {
	for _, ids := range s.fetched {
		all = append(all, ids...)
	}
	return all
}
