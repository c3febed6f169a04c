package store

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/call"
)

// Mix is the groups of a call's simple commands, sorted, one a line. It is "" for a call that no
// sweep may label. A stored call keeps its mix, so a later way of grouping changes no label.
type Mix string

// MixOf reads a call. What was cut from one could be anything.
func MixOf(c Call) Mix {
	if c.Flags&(Cut|Forgotten) != 0 {
		return ""
	}
	var names []string
	for _, part := range c.Groups() {
		names = append(names, part.Group)
	}
	slices.Sort(names)
	return Mix(strings.Join(slices.Compact(names), "\n"))
}

// Groups yields the names in the mix.
func (m Mix) Groups(yield func(string) bool) {
	for rest := string(m); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "\n")
		if !yield(name) {
			return
		}
	}
}

// Has reports whether a command of the mix is in the group.
func (m Mix) Has(group string) bool {
	for name := range m.Groups {
		if call.Within(name, group) {
			return true
		}
	}
	return false
}

// MixKey names a row of counts. Its calls all came after the call Since, and before the next sweep.
type MixKey struct {
	Tool  string
	Mix   Mix
	Since int64
}

// MixCount has, for the explore pool and then the fresh one, how many calls there are and the last of them.
type MixCount struct {
	MixKey
	Calls [2]int
	Last  [2]int64
}

// Mixes counts these tools' calls, twins once, as they are dealt before any is seen.
func (s *Store) Mixes(tools []string) ([]MixCount, error) {
	return query(s, func(m *MixCount) []any {
		return []any{(*string)(&m.Mix), &m.Since, &m.Calls[0], &m.Calls[1], &m.Last[0], &m.Last[1]}
	}, `SELECT mix, since, explore, fresh, last_explore, last_fresh FROM mixes
		WHERE tool IN (SELECT value FROM json_each(?))`, list(tools))
}

// Counted is the call by which Mixes counts a group of twins.
type Counted struct {
	ID, Twin int64
	Mix      Mix
}

// isCounted picks the calls that are traffic, stand alone, and are the first of their twins.
const isCounted = `c.flags & 48 = 0 AND c.context = ''
	AND c.id = (SELECT min(id) FROM calls WHERE tool = c.tool AND twin = c.twin)`

// CountedTwins finds those of these twin keys that Mixes counts.
func (s *Store) CountedTwins(tools []string, twins []int64) ([]Counted, error) {
	return query(s, func(c *Counted) []any { return []any{&c.ID, &c.Twin, (*string)(&c.Mix)} },
		`SELECT c.id, c.twin, c.mix FROM json_each(?) t CROSS JOIN json_each(?) k
		CROSS JOIN calls c ON c.id = (SELECT min(id) FROM calls WHERE tool = t.value AND twin = k.value)
		WHERE c.flags & 48 = 0 AND c.context = ''`, list(tools), list(twins))
}

// TwinKeys gives the twin key of each of these calls.
func (s *Store) TwinKeys(ids []int64) ([]int64, error) {
	return query(s, column[int64], `SELECT c.twin FROM json_each(?) j CROSS JOIN calls c ON c.id = j.value`, list(ids))
}

// countMixes adds the calls that a condition picks to the counts, or with a sign of -1 takes them off.
func (t *tx) countMixes(sign int, condition string, args ...any) {
	type row struct {
		MixKey
		id, twin int64
	}
	rows := queryIn(t, func(r *row) []any { return []any{&r.id, &r.twin, &r.Tool, (*string)(&r.Mix)} },
		`SELECT id, twin, tool, mix FROM calls c WHERE `+condition+` AND `+isCounted+` ORDER BY id`, args...)
	sweeps := queryIn(t, column[int64], `SELECT 0 UNION SELECT upto FROM sweeps ORDER BY 1`)
	deal := t.dealt()
	if t.err != nil {
		return
	}
	counts := map[MixKey]MixCount{}
	for _, r := range rows {
		next, _ := slices.BinarySearch(sweeps, r.id)
		r.Since = sweeps[next-1]
		count, pool := counts[r.MixKey], 0
		if deal.HeldBack(r.twin) {
			pool = 1
		}
		count.Calls[pool] += sign
		count.Last[pool] = r.id
		counts[r.MixKey] = count
	}
	for key, count := range counts {
		t.exec(`INSERT INTO mixes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET explore = explore + ?4,
			fresh = fresh + ?5, last_explore = max(last_explore, ?6), last_fresh = max(last_fresh, ?7)`,
			key.Tool, string(key.Mix), key.Since, count.Calls[0], count.Calls[1], count.Last[0], count.Last[1])
	}
	if sign < 0 {
		t.exec(`DELETE FROM mixes WHERE explore + fresh <= 0`)
	}
}

// dealt is Store.Deal inside a transaction.
func (t *tx) dealt() Deal {
	if t.redealt == nil {
		t.redealt = new(dealOf(queryIn(t, column[int64], redealtKeys)))
	}
	return *t.redealt
}

// mixesCame is the version since which calls have a mix.
const mixesCame = 3

// mixAll gives the calls of an older store their mixes.
func (t *tx) mixAll() {
	for last := int64(0); ; {
		calls := queryIn(t, callFields, `SELECT `+callColumns+` FROM calls c WHERE id > ? ORDER BY id LIMIT ?`,
			last, rekeyStep)
		if len(calls) == 0 {
			return
		}
		for _, c := range calls {
			t.exec(`UPDATE calls SET mix = ? WHERE id = ?`, string(MixOf(c)), c.ID)
		}
		last = calls[len(calls)-1].ID
		t.countMixes(1, `id BETWEEN ? AND ?`, calls[0].ID, last)
	}
}
