package store

import (
	"slices"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/catalog"
)

// Deal tells which groups of twins are held back, for a lineage whose pools say nothing of them.
type Deal struct{ redealt map[int64]bool }

// HeldBack goes by the key's hash, unless the group had another key when it was dealt.
func (d Deal) HeldBack(key int64) bool { return twin.Key(key).HeldBack() != d.redealt[key] }

const redealtKeys = `SELECT twin FROM redealt`

func dealOf(redealt []int64) Deal {
	d := Deal{make(map[int64]bool, len(redealt))}
	for _, key := range redealt {
		d.redealt[key] = true
	}
	return d
}

// Deal reads how this store deals its calls.
func (s *Store) Deal() (Deal, error) {
	if known := s.redealt.Load(); known != nil {
		return *known, nil
	}
	keys, err := query(s, column[int64], redealtKeys)
	if err != nil {
		return Deal{}, err
	}
	deal := dealOf(keys)
	s.redealt.Store(&deal)
	return deal, nil
}

// Recognise marks calls as seen for each lineage that saw them under a former key. Storing a call
// does so too; this is for calls that are scored without being stored.
func (s *Store) Recognise(calls []Call) error {
	rekeyed, err := s.Setting("rekeyed")
	if rekeyed == "" {
		return err
	}
	return s.write(func(t *tx) {
		for _, c := range calls {
			t.inheritSeen(c.Call, c.Twin, t.formerKeys(c.Call, c.Twin))
		}
	})
}

// past is what it takes to find a call under its former keys.
type past struct {
	// rekeyed is false for a store that has only ever had today's keys.
	rekeyed bool
	// views has a rule for each way in which rules have narrowed a call's history.
	views []*rule.Rule
}

func (t *tx) readPast() *past {
	if t.past != nil {
		return t.past
	}
	t.past = &past{rekeyed: t.number(`SELECT 1 FROM settings WHERE key = 'rekeyed'`) == 1}
	if !t.past.rekeyed {
		return t.past
	}
	for _, v := range queryIn(t, versionFields, `SELECT `+versionColumns+` FROM versions`) {
		r, err := catalog.Restore(v.Source, v.Origin)
		if err != nil {
			continue // a version that no longer reads judges nothing
		}
		sameView := func(other *rule.Rule) bool {
			return other.Window() == r.Window() && (other.Decision == nil) == (r.Decision == nil)
		}
		if !slices.ContainsFunc(t.past.views, sameView) {
			t.past.views = append(t.past.views, r)
		}
	}
	return t.past
}

// otherViews lists the call as rules see it that use less of its history. Pools go by those keys.
func (t *tx) otherViews(c call.Call) (views []call.Call) {
	if c.Context == "" {
		return nil
	}
	for _, r := range t.readPast().views {
		view := r.Narrow(c)
		if view != c && !slices.Contains(views, view) {
			views = append(views, view)
		}
	}
	return views
}

// formerKeys lists the keys, other than today's, that this store may have for a call.
func (t *tx) formerKeys(c call.Call, key int64) (former []int64) {
	if !t.readPast().rekeyed {
		return nil
	}
	for _, old := range twin.Former(c) {
		if int64(old) != key {
			former = append(former, int64(old))
		}
	}
	return former
}

// inheritSeen marks a call as seen wherever one of its former keys is, in every view.
func (t *tx) inheritSeen(c call.Call, key int64, former []int64) {
	t.seeAs(key, former)
	for _, view := range t.otherViews(c) {
		viewKey := int64(twin.Of(view))
		t.seeAs(viewKey, t.formerKeys(view, viewKey))
	}
}

func (t *tx) seeAs(key int64, former []int64) {
	for _, old := range former {
		t.exec(`INSERT INTO pools SELECT lineage, ?, 1 FROM pools WHERE twin = ? AND seen
			ON CONFLICT DO UPDATE SET seen = 1`, key, old)
	}
}
