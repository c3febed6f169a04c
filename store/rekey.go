package store

import (
	"example.com/intutic/gatecore/call/twin"
)

// keysChanged is the last version in which twin keys changed. To change them again, as a better
// detector of secrets does, add a migration, raise this to its number, and have twin.Former give
// the outgoing key, which is all that a store has of a call that it forgot or never held.
// Ledgers hold keys too, so their format must then change as well.
const keysChanged = 2

// rekeyStep calls are in memory at a time.
const rekeyStep = 2000

// place is a group of twins for one lineage, as in the table pools.
type place struct{ lineage, twin int64 }

// claim is the pool that a group had under an old key, and how much it matters that it stays there.
type claim struct {
	held   bool
	weight int8
}

// When groups become one, a label that was given with the answers in view weighs most.
const (
	unlabelled = iota + 1
	labelledFresh
	labelledExplore
)

// rekeying is the store as it was under the old keys, and what follows for the new ones.
type rekeying struct {
	*tx
	dealt Deal
	// pools has the rows of that table by twin key, and then by lineage.
	pools map[int64]map[int64]bool
	// labelledBy lists the lineages that have touched each call.
	labelledBy map[int64][]int64

	claims map[int64]claim
	// explored is where a labelled call was in the explore pool.
	explored []place
}

// rekey gives every call that has its text today's key, and leaves it in the pool that it was in.
// The old rows of pools stay, since they also stand for calls that were never stored.
func (t *tx) rekey() {
	t.exec(`INSERT OR REPLACE INTO settings VALUES ('rekeyed', '1')`)
	r := t.startRekeying()
	for last := int64(0); ; {
		calls := queryIn(t, callFields, `SELECT `+callColumns+` FROM calls c
			WHERE id > ? AND NOT `+isForgotten+` ORDER BY id LIMIT ?`, last, rekeyStep)
		if len(calls) == 0 {
			break
		}
		for _, c := range calls {
			r.move(c)
		}
		last = calls[len(calls)-1].ID
	}
	t.exec(`DELETE FROM redealt`)
	for key, claim := range r.claims {
		if claim.held != twin.Key(key).HeldBack() {
			t.exec(`INSERT INTO redealt VALUES (?)`, key)
		}
	}
	// A new twin that was held back by hand must not take a labelled call into the fresh pool.
	for _, p := range r.explored {
		t.exec(`UPDATE pools SET seen = 1 WHERE lineage = ? AND twin = ?`, p.lineage, p.twin)
	}
}

func (t *tx) startRekeying() *rekeying {
	r := &rekeying{
		tx:         t,
		dealt:      dealOf(queryIn(t, column[int64], redealtKeys)),
		pools:      map[int64]map[int64]bool{},
		labelledBy: map[int64][]int64{},
		claims:     map[int64]claim{},
	}
	type row struct {
		lineage, key int64
		seen         bool
	}
	fields := func(r *row) []any { return []any{&r.lineage, &r.key, &r.seen} }
	for _, p := range queryIn(t, fields, `SELECT lineage, twin, seen FROM pools`) {
		if r.pools[p.key] == nil {
			r.pools[p.key] = map[int64]bool{}
		}
		r.pools[p.key][p.lineage] = p.seen
	}
	for _, l := range queryIn(t, fields, `SELECT DISTINCT lineage, call, 0 FROM labels`) {
		r.labelledBy[l.key] = append(r.labelledBy[l.key], l.lineage)
	}
	return r
}

func (r *rekeying) move(c Call) {
	key := int64(twin.Of(c.Call))
	if key != c.Twin {
		r.exec(`UPDATE OR IGNORE calls SET twin = ? WHERE id = ?`, key, c.ID)
	}
	r.inheritSeen(c.Call, key, r.formerKeys(c.Call, key))
	r.carry(c.ID, c.Twin, key)
	for _, view := range r.otherViews(c.Call) {
		r.carry(c.ID, int64(twin.First(view)), int64(twin.Of(view)))
	}
}

// carry takes a call's standing from its old key to its new one.
func (r *rekeying) carry(id, old, key int64) {
	if key != old {
		for lineage, seen := range r.pools[old] {
			r.deal(lineage, []int64{key}, seen)
		}
	}
	own := claim{held: r.dealt.HeldBack(old), weight: unlabelled}
	for _, lineage := range r.labelledBy[id] {
		_, overridden := r.pools[old][lineage]
		if own.held {
			own.weight = labelledFresh
		} else if !overridden {
			own.weight = labelledExplore
			r.explored = append(r.explored, place{lineage, key})
		}
	}
	if own.weight > r.claims[key].weight {
		r.claims[key] = own
	}
}
