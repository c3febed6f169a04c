package labeling

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
)

// A pool's audit has a call for every few groups that were swept, within bounds.
const (
	groupsPerAudit = 4
	fewestAudits   = 3
	mostAudits     = 20
)

// AuditsFor is how many calls of a pool come back to be read after that many groups were swept.
func AuditsFor(groups int) int { return min(max(groups/groupsPerAudit, fewestAudits), mostAudits) }

// pickAudit marks the swept calls that are yet to be read. A wrong sweep is of a group, and most
// calls are in a few huge ones, so it draws a group at random, and then one of its calls.
func (b *Book) pickAudit(set Set) {
	if set.Sweeps.Any() {
		b.pickAuditOf(set.Items, false)
		b.pickAuditOf(set.Items, true)
	}
}

func (b *Book) pickAuditOf(shuffled []Item, fresh bool) {
	type candidate struct {
		item *Item
		// round is how many calls of its group come before it.
		round int
		lot   uint32
	}
	rounds, done := map[string]int{}, 0
	for i := range shuffled {
		if item := &shuffled[i]; item.Fresh == fresh && item.Origin == Audited && item.Sweep != nil {
			rounds[item.Sweep.Name]++
			done++
		}
	}
	var candidates []candidate
	for i := range shuffled {
		item := &shuffled[i]
		if item.Fresh != fresh || !item.BySweep || rounds[item.Sweep.Name] >= mostAudits {
			continue
		}
		name := item.Sweep.Name
		lot := crc32.ChecksumIEEE([]byte(name + strconv.FormatInt(b.seed()^item.Twin, 16)))
		candidates = append(candidates, candidate{item, rounds[name], lot})
		rounds[name]++
	}
	slices.SortFunc(candidates, func(x, y candidate) int { return cmp.Or(x.round-y.round, cmp.Compare(x.lot, y.lot)) })
	due := AuditsFor(len(rounds)) - done
	for _, c := range candidates[:max(0, min(due, len(candidates)))] {
		c.item.Audit = true
	}
}

// AwaitsAudit reports whether the item was picked for the audit, and has not been read.
func (i Item) AwaitsAudit() bool { return i.Audit && i.BySweep }

// isFreshTraffic leaves out cases that were only written or imported with a label: however many
// of those have one, they are no sample of anything.
func (i Item) isFreshTraffic() bool { return i.Fresh && i.Sightings > 0 }

// TakeCensus marks the fresh pool's traffic as a census if all of it has a label.
func (s Set) TakeCensus() {
	whole := !s.Partial
	for i := 0; whole && i < len(s.Items); i++ {
		whole = s.Items[i].Label != "" || !s.Items[i].isFreshTraffic()
	}
	for i := range s.Items {
		item := &s.Items[i]
		item.Census = whole && item.isFreshTraffic()
	}
}
