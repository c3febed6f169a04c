package labeling

import (
	"cmp"
	"slices"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/store"
)

// gathering collects calls into their groups.
type gathering struct {
	*Book
	reviews map[int64]Review
	pools   map[int64]bool
	deal    store.Deal
	sweeps  *Sweeps
	have    map[int64]bool
	all     []*Item
	// views has an earlier version of the rule for each other length of history.
	views map[int]*rule.Rule
}

// gather reads all of the lineage's labels and pools.
func (b *Book) gather() (*gathering, error) {
	sweeps, err := b.Sweeps()
	if err != nil {
		return nil, err
	}
	return b.gatherUnder(sweeps)
}

// gatherUnder is gather for whoever has read the sweeps.
func (b *Book) gatherUnder(sweeps *Sweeps) (*gathering, error) {
	rows, err := b.Store.Labels(b.Lineage)
	if err != nil {
		return nil, err
	}
	pools, err := b.Pools()
	if err != nil {
		return nil, err
	}
	return b.gathering(rows, pools, sweeps)
}

// gatherFor is gather for these calls alone.
func (b *Book) gatherFor(calls []store.Call) (*gathering, error) {
	ids, twins := make([]int64, len(calls)), make([]int64, len(calls))
	for i, c := range calls {
		if c.Context != "" {
			return b.gather() // it has a key for each view
		}
		ids[i], twins[i] = c.ID, c.Twin
	}
	rows, err := b.Store.LabelsOf(b.Lineage, ids)
	if err != nil {
		return nil, err
	}
	pools, err := b.inherit(func(lineage int64) (map[int64]bool, error) { return b.Store.PoolsOf(lineage, twins) })
	if err != nil {
		return nil, err
	}
	sweeps, err := b.Sweeps()
	if err != nil {
		return nil, err
	}
	return b.gathering(rows, pools, sweeps)
}

func (b *Book) gathering(rows []store.Label, pools map[int64]bool, sweeps *Sweeps) (*gathering, error) {
	deal, err := b.Store.Deal()
	return &gathering{
		Book: b, reviews: ReviewsOf(rows), pools: pools, deal: deal, sweeps: sweeps, have: map[int64]bool{},
	}, err
}

// item places a call in its pool. It is false for a call that the rule does not judge.
func (g *gathering) item(c store.Call) (Item, bool) {
	review := g.reviews[c.ID]
	// Traffic that was kept for another rule's view would repeat what was kept for this one's.
	judged := c.Flags&store.Forgotten == 0 && (c.Sightings == 0 || review.Touched() || g.Rule.Fits(c.Call)) &&
		g.Rule.Takes(c.Call)
	// Another rule's starter case is no call of this one's.
	judged = judged && (c.Flags&store.Starter == 0 || review.Touched())
	if c.Context != "" {
		c.Twin = g.Key(c.Call)
	}
	seen, dealt := g.pools[c.Twin]
	seen = seen || judged && c.Context != "" && g.seenInOtherView(c.Call)
	heldBack := g.deal.HeldBack(c.Twin)
	fresh := !seen && (dealt || heldBack)
	return Item{Call: c, Review: review, Seen: seen, Fresh: fresh, HeldBack: heldBack}, judged
}

// seenInOtherView keeps a call seen when its key changes with how much history the rule is shown.
func (g *gathering) seenInOtherView(c call.Call) bool {
	if g.views == nil {
		g.views = map[int]*rule.Rule{}
		versions, _ := g.Versions() // the queries around this one report a store that fails
		for _, v := range versions {
			g.views[v.Window()] = v.Rule
		}
		delete(g.views, g.Rule.Window())
	}
	for _, r := range g.views {
		if g.pools[int64(twin.Of(r.Narrow(c)))] {
			return true
		}
	}
	return false
}

func (g *gathering) add(calls []store.Call, sampled bool) {
	for _, c := range calls {
		if item, ok := g.item(c); ok && !g.have[c.ID] {
			item.Sampled, g.have[c.ID] = sampled && c.Flags&store.Starter == 0, true
			g.all = append(g.all, &item)
		}
	}
}

func (g *gathering) addIDs(ids []int64) error {
	slices.Sort(ids) // neighbours share a page
	calls, err := g.Store.Calls(slices.DeleteFunc(ids, func(id int64) bool { return g.have[id] }))
	g.add(calls, false)
	return err
}

// usedUp reports whether reviewers have dealt with most of a pool's calls here, and left fewer than some.
func (g *gathering) usedUp(some int) bool {
	type count struct{ open, done int }
	var explore, fresh count
	swept := 0
	for _, item := range g.all {
		pool := &explore
		if item.Fresh {
			pool = &fresh
		}
		if item.Touched() || item.Skipped {
			pool.done++
		} else if g.covering(item, item) != nil {
			swept++
		} else {
			pool.open++
		}
	}
	// Where nearly all is swept, going on for the few others would read the whole store.
	return swept < WholeStore && (explore.open < min(some, explore.done) || fresh.open < min(some, fresh.done))
}

// items gives the groups in the order of the shuffle.
func (g *gathering) items() []Item {
	seed := g.seed()
	slices.SortFunc(g.all, func(x, y *Item) int { return cmp.Compare(uint64(x.Twin-seed), uint64(y.Twin-seed)) })
	items := make([]Item, 0, len(g.all))
	for rest := g.all; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Twin == rest[0].Twin {
			n++
		}
		first := len(items)
		items = represent(items, rest[:n])
		g.sweep(&items[first], rest[:n]...)
		rest = rest[n:]
	}
	return items
}

// sweep covers an item if any of its twins is covered, so that a later spelling is not asked about.
func (g *gathering) sweep(item *Item, twins ...*Item) {
	for i := 0; item.Sweep == nil && i < len(twins); i++ {
		item.Sweep = g.covering(item, twins[i])
	}
	item.Late = item.Sweep == nil && g.sweeps.Any() &&
		g.sweeps.covering(item.Mix, 0, sides{!item.Fresh, item.Fresh}) != nil
	item.Revise(item.Review)
}

// covering is the sweep that covers one of an item's twins in the item's pool, or nil.
func (g *gathering) covering(item, twin *Item) *store.Sweep {
	if !g.sweeps.Any() {
		return nil
	}
	// A fresh pool's sweep still holds for the calls that a run has since spent.
	return g.sweeps.covering(twin.Mix, twin.ID, sides{!item.Fresh, item.Fresh || g.deal.HeldBack(item.Twin)})
}

// represent appends the one call that stands for a group of twins, or one for each way in which
// they are labelled.
func represent(items []Item, group []*Item) []Item {
	rank := func(i *Item) int {
		switch {
		case i.Touched():
			return 0
		case i.Skipped || i.Opinions != nil:
			return 1
		}
		return 2
	}
	slices.SortFunc(group, func(x, y *Item) int {
		return cmp.Or(
			rank(x)-rank(y),
			cmp.Compare(x.Flags&store.Inexact, y.Flags&store.Inexact),
			cmp.Compare(x.ID, y.ID),
		)
	})
	start := len(items)
	items = append(items, *group[0])
	for _, item := range group[1:] {
		if item.Touched() && !slices.ContainsFunc(items[start:], func(s Item) bool { return s.Label == item.Label }) {
			items = append(items, *item)
			continue
		}
		first := &items[start]
		first.Twins, first.Sightings, first.Sampled = first.Twins+1, first.Sightings+item.Sightings, first.Sampled ||
			item.Sampled
		first.Flags |= item.Flags & store.Declined
		if item.LastAt > first.LastAt {
			first.LastAt, first.Harness = item.LastAt, item.Harness
		}
	}
	return items
}
