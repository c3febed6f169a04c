package labeling

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/intutic/store"
)

// lot is calls of one pool that no reviewer has read, and that any sweep covers all or none of.
type lot struct {
	mix   store.Mix
	calls int
	// last is the id of one of them, or of one that has since been labelled or seen.
	last int64
	side int
	// swept means that they have a sweep's label.
	swept bool
}

// stock is the calls that sweeping is about, counted.
type stock struct {
	lots   []lot
	sweeps *Sweeps
	// set has the items, unless the store is too large to be read whole.
	set Set
}

func (b *Book) stock() (stock, error) {
	tallies, err := b.tallies()
	if err != nil {
		return stock{}, err
	}
	var tools []string
	stored := 0
	for _, t := range tallies {
		tools = append(tools, t.Tool)
		stored += t.Calls
	}
	if stored > WholeStore {
		return b.stockOfCounts(tools)
	}
	set, err := b.Load(All)
	s := stock{sweeps: set.Sweeps, set: set}
	for i := range set.Items {
		item := &set.Items[i]
		l := lot{item.Mix, 0, item.ID, sideOf(item.Fresh), item.BySweep}
		if item.BySweep || !item.Touched() && !item.Skipped {
			l.calls = 1
		}
		s.lots = append(s.lots, l)
	}
	return s, err
}

// stockOfCounts reads no call's text. It takes the store's counts, and corrects them for the
// calls that this lineage has labelled, seen or held back.
func (b *Book) stockOfCounts(tools []string) (s stock, err error) {
	var counts []store.MixCount
	var counting errgroup.Group
	counting.Go(func() (err error) {
		counts, err = b.Store.Mixes(tools)
		return err
	})
	g, err := b.gather()
	var corrections []lot
	if err == nil {
		corrections, err = g.corrections(tools)
	}
	err = cmp.Or(err, counting.Wait())
	if err != nil {
		return s, err
	}
	s = stock{lots: slices.Grow(corrections, 2*len(counts)), sweeps: g.sweeps, set: Set{Partial: true}}
	for _, count := range counts {
		for side, calls := range count.Calls {
			if calls > 0 {
				s.lots = append(s.lots, lot{mix: count.Mix, calls: calls, last: count.Last[side], side: side})
			}
		}
	}
	for i := range s.lots {
		l := &s.lots[i]
		l.swept = s.sweeps.covering(l.mix, l.last, sides{l.side == 0, l.side == 1}) != nil
	}
	return s, nil
}

// corrections take calls out of the pool that their hash deals them into, and put those that have
// only moved into the other.
func (g *gathering) corrections(tools []string) (lots []lot, err error) {
	var ids []int64
	for id, review := range g.reviews {
		if review.Touched() || review.Skipped {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids) // neighbours share a page
	keys, err := g.Store.TwinKeys(ids)
	if err != nil {
		return nil, err
	}
	moved := map[int64]bool{}
	for key, seen := range g.pools {
		if seen == g.deal.HeldBack(key) {
			moved[key] = true
		}
	}
	for _, key := range keys {
		moved[key] = false
	}
	calls, err := g.Store.CountedTwins(tools, slices.Sorted(maps.Keys(moved)))
	for _, c := range calls {
		side := sideOf(g.deal.HeldBack(c.Twin))
		lots = append(lots, lot{mix: c.Mix, calls: -1, last: c.ID, side: side})
		if moved[c.Twin] {
			lots = append(lots, lot{mix: c.Mix, calls: 1, last: c.ID, side: 1 - side})
		}
	}
	return lots, err
}

// has reports whether any call is in the group.
func (s stock) has(group string) bool {
	return slices.ContainsFunc(s.lots, func(l lot) bool { return l.mix.Has(group) })
}
