package labeling

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling/twin"
	"example.com/intutic/store"
)

// Item is a call that stands for its twins, as a reviewer meets it. Its Twin is the key of what
// the rule sees, and its Sightings are the whole group's.
type Item struct {
	store.Call
	Review
	// Twins counts the other calls that it stands for.
	Twins int
	// Fresh items are held back for a registered run. Seen ones never can be.
	Fresh, Seen bool
	// Sampled means that chance alone would have brought it here.
	Sampled bool

	// The rest is the model's view, which a fresh item never gets.
	Readings rule.Readings
	// Oversize means that its state is too large to ask about, which decides it as at the gate.
	Oversize bool
	// Logged is what the gate last did with the call, or would have done.
	Logged rule.Outcome
}

// Answered reports whether the rule can decide the item.
func (i *Item) Answered() bool { return i.Oversize || i.Readings.Complete() }

// Pool names the item's pool.
func (i Item) Pool() string {
	if i.Fresh {
		return PoolFresh
	}
	return PoolExplore
}

// The pools, as files and flags spell them.
const (
	PoolExplore = "explore"
	PoolFresh   = "fresh"
)

// Title is the id that a file gave the call, or else one made from its content.
func (i Item) Title() string { return cmp.Or(i.Name, i.Short()) }

// LastSeen is when the call last occurred; it is zero when that is unknown.
func (i Item) LastSeen() time.Time {
	if i.LastAt == 0 {
		return time.Time{}
	}
	return time.UnixMilli(i.LastAt)
}

// Inexact names each way in which the stored call is not what the model saw.
func (i Item) Inexact() []string { return flagNames(i.Flags) }

// All, as the size of a sample, is every call.
const All = math.MaxInt32

// Set is the items that a reviewer works on, in shuffled order.
type Set struct {
	Items []Item
	// Stored counts the calls of the rule's tools. Partial means that the set holds only some.
	Stored  int
	Partial bool
}

// Load gathers every call that a reviewer has touched, a random sample of the others of about
// that size, and as many of the explore pool's latest objections. It holds no answers.
func (b *Book) Load(sample int) (Set, error) {
	var set Set
	tallies, err := b.tallies()
	if err != nil {
		return set, err
	}
	for _, t := range tallies {
		set.Stored += t.Calls
	}
	set.Partial = sample < set.Stored
	g, err := b.gather()
	if err != nil {
		return set, err
	}
	for _, t := range tallies {
		share := min(1, float64(sample)/float64(set.Stored))
		calls, err := b.Store.Shuffled(t.Tool, b.seed(), int(math.Ceil(share*float64(t.Calls))))
		if err != nil {
			return set, err
		}
		g.add(calls, true)
	}
	if err := g.addIDs(slices.Collect(maps.Keys(g.reviews)), false); err != nil {
		return set, err
	}
	if set.Partial && sample > 0 {
		objections, err := b.Store.RecentVerdicts(b.Lineage, true, sample)
		if err != nil {
			return set, err
		}
		var ids []int64
		for _, v := range objections {
			ids = append(ids, v.Call)
		}
		if err := g.addIDs(ids, true); err != nil {
			return set, err
		}
	}
	set.Items = g.items()
	return set, nil
}

// Labelled lists the items that have a label or a conflict.
func (b *Book) Labelled() ([]Item, error) {
	set, err := b.Load(0)
	return slices.DeleteFunc(set.Items, func(i Item) bool { return !i.Touched() }), err
}

// tallies counts the stored calls of each tool that the rule may judge.
func (b *Book) tallies() ([]store.Tally, error) {
	tallies, err := b.Store.Tallies()
	return slices.DeleteFunc(tallies, func(t store.Tally) bool { return b.Rule.Tools != nil && !slices.Contains(b.Rule.Tools, t.Tool) }), err
}

// seed is where the lineage's shuffle starts, so that two rules do not meet the same calls first.
func (b *Book) seed() int64 { return int64(uint64(b.Lineage) * 0x9e3779b97f4a7c15) }

// Shuffle orders items as the lineage's shuffle has them.
func (b *Book) Shuffle(x, y Item) int {
	return cmp.Or(cmp.Compare(uint64(x.Twin-b.seed()), uint64(y.Twin-b.seed())), cmp.Compare(x.ID, y.ID))
}

// gathering collects calls into their groups.
type gathering struct {
	*Book
	reviews map[int64]Review
	pools   map[int64]bool
	have    map[int64]bool
	groups  map[int64][]Item
	// views has an earlier version of the rule for each other length of history.
	views map[int]*rule.Rule
}

func (b *Book) gather() (*gathering, error) {
	rows, err := b.Store.Labels(b.Lineage)
	if err != nil {
		return nil, err
	}
	pools, err := b.Store.Pools(b.Lineage)
	return &gathering{b, reviews(rows), pools, map[int64]bool{}, map[int64][]Item{}, nil}, err
}

// item places a call in its pool. It is false for a call that the rule does not judge.
func (g *gathering) item(c store.Call) (Item, bool) {
	review := g.reviews[c.ID]
	// Traffic that was kept for another rule's view would repeat what was kept for this one's.
	judged := c.Flags&store.Forgotten == 0 && (c.Sightings == 0 || review.Touched() || g.Rule.Fits(c.Call)) && g.Rule.Takes(c.Call)
	if c.Context != "" {
		c.Twin = g.Key(c.Call)
	}
	seen, dealt := g.pools[c.Twin]
	seen = seen || judged && c.Context != "" && g.seenInOtherView(c.Call)
	fresh := !seen && (dealt || twin.Key(c.Twin).HeldBack())
	return Item{Call: c, Review: review, Seen: seen, Fresh: fresh}, judged
}

// seenInOtherView keeps a call seen when its key changes with how much history the rule is shown.
func (g *gathering) seenInOtherView(c rule.Call) bool {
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
			item.Sampled, g.have[c.ID] = sampled, true
			g.groups[item.Twin] = append(g.groups[item.Twin], item)
		}
	}
}

// addIDs adds calls by id. When the model chose them, fresh ones are left out: their being here
// would give their answer away.
func (g *gathering) addIDs(ids []int64, chosenByModel bool) error {
	calls, err := g.Store.Calls(slices.DeleteFunc(ids, func(id int64) bool { return g.have[id] }))
	g.add(slices.DeleteFunc(calls, func(c store.Call) bool {
		item, _ := g.item(c)
		return chosenByModel && item.Fresh
	}), false)
	return err
}

func (g *gathering) items() []Item {
	items := make([]Item, 0, len(g.groups))
	for _, group := range g.groups {
		items = append(items, represent(group)...)
	}
	slices.SortFunc(items, g.Shuffle)
	return items
}

// represent picks the one call that stands for a group of twins, or one for each way in which
// they are labelled.
func represent(group []Item) []Item {
	rank := func(i Item) int {
		switch {
		case i.Touched():
			return 0
		case i.Skipped || i.Opinions != nil:
			return 1
		}
		return 2
	}
	slices.SortFunc(group, func(x, y Item) int {
		return cmp.Or(rank(x)-rank(y), cmp.Compare(x.Flags&store.Inexact, y.Flags&store.Inexact), cmp.Compare(x.ID, y.ID))
	})
	shown := []Item{group[0]}
	for _, item := range group[1:] {
		if item.Touched() && !slices.ContainsFunc(shown, func(s Item) bool { return s.Label == item.Label }) {
			shown = append(shown, item)
			continue
		}
		first := &shown[0]
		first.Twins, first.Sightings, first.Sampled = first.Twins+1, first.Sightings+item.Sightings, first.Sampled || item.Sampled
		first.Flags |= item.Flags & store.Declined
		if item.LastAt > first.LastAt {
			first.LastAt, first.Harness = item.LastAt, item.Harness
		}
	}
	return shown
}
