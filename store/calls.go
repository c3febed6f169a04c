package store

import (
	"cmp"
	"encoding/hex"

	"example.com/intutic/gatecore/call"
)

// Flags say how a stored call differs from what was sent, and what else is known of it.
type Flags int

// The flags. Their values are stored.
const (
	Redacted Flags = 1 << iota
	Cut
	NoCwd
	Declined
	Forgotten
	// Starter marks a case that was written for a starter rule, and is nobody's traffic.
	Starter

	// Inexact is any flag which means that this is not what the model saw.
	Inexact = Redacted | Cut | NoCwd
)

// Call is a stored call.
type Call struct {
	ID int64
	call.Call
	Twin  int64
	Hash  []byte
	Flags Flags
	// Mix is read from the call as it is stored, unless it is given.
	Mix Mix
	// Name is the id that a file gave it, if any.
	Name string
	// Sightings counts its occurrences; LastAt and Harness are of the latest.
	Sightings int
	LastAt    int64
	Harness   string
}

// Short names the call by its content, the same on every machine.
func (c Call) Short() string { return hex.EncodeToString(c.Hash[:6]) }

const callColumns = `c.id, c.tool, c.twin, c.hash, c.flags, c.name, c.sightings, c.last_at, c.harness, c.cwd, ` +
	`c.input, c.context, c.mix`

func callFields(c *Call) []any {
	return []any{
		&c.ID, &c.Tool, &c.Twin, &c.Hash, &c.Flags, &c.Name, &c.Sightings, &c.LastAt, &c.Harness, &c.Cwd, &c.Input,
		&c.Context, (*string)(&c.Mix),
	}
}

// putCall gives c its ID, storing it if it is new. A forgotten call stays forgotten, and
// a call keeps the first name that it is given.
func (t *tx) putCall(c *Call) (added bool) {
	kept := *c
	former := t.formerKeys(c.Call, c.Twin)
	if t.isErased(c.Tool, append(former, c.Twin)) {
		// Its text would bring back what was forgotten.
		kept.Input, kept.Cwd, kept.Context, kept.Flags = "", "", "", c.Flags|Forgotten
		// A forgotten call has no text to make a new key from, so it may be here under an old one.
		c.ID = t.number(`SELECT id FROM calls WHERE tool = ? AND twin IN (SELECT value FROM json_each(?)) AND hash = ?`,
			c.Tool, list(former), c.Hash)
		if c.ID != 0 {
			return false
		}
	}
	if kept.Mix == "" || kept.Flags&(Cut|Forgotten) != 0 {
		kept.Mix = MixOf(kept)
	}
	c.ID, added = t.exec(`INSERT OR IGNORE INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.Tool, c.Twin, c.Hash, int(kept.Flags), c.Name, c.Sightings, c.LastAt, c.Harness, kept.Cwd, kept.Input,
		kept.Context, string(kept.Mix))
	if added {
		t.firstAdded = cmp.Or(t.firstAdded, c.ID)
		t.added[c.Tool]++
		t.inheritSeen(c.Call, c.Twin, former)
		return true
	}
	c.ID = t.number(`SELECT id FROM calls WHERE tool = ? AND twin = ? AND hash = ?`, c.Tool, c.Twin, c.Hash)
	if c.Name != "" {
		t.exec(`UPDATE calls SET name = ? WHERE id = ? AND name = ''`, c.Name, c.ID)
	}
	return false
}

// Calls reads calls by id, in that order.
func (s *Store) Calls(ids []int64) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM json_each(?) j CROSS JOIN calls c ON c.id = j.value`,
		list(ids))
}

// Named finds the calls that have this Name, or this Short.
func (s *Store) Named(name string) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM calls c WHERE name = ?1 OR substr(hash, 1, 6) = unhex(?1)`,
		name)
}

// Twins lists the groups of these calls, themselves included.
func (s *Store) Twins(calls ...Call) ([]Call, error) {
	groups := make([][2]any, len(calls))
	for i, c := range calls {
		groups[i] = [2]any{c.Tool, c.Twin}
	}
	return query(s, callFields,
		`SELECT `+callColumns+` FROM (SELECT DISTINCT value ->> 0 AS tool, value ->> 1 AS twin FROM json_each(?)) g
		CROSS JOIN calls c ON c.tool = g.tool AND c.twin = g.twin`, list(groups))
}

// SeenCalls lists the calls of these tools that a lineage has seen, the newest first.
func (s *Store) SeenCalls(lineage int64, tools []string) ([]int64, error) {
	return query(s, column[int64], `SELECT c.id FROM json_each(?2) t CROSS JOIN pools p ON p.lineage = ?1 AND p.seen
		CROSS JOIN calls c ON c.tool = t.value AND c.twin = p.twin ORDER BY c.id DESC`, lineage, list(tools))
}

// Shuffled walks a tool's calls in the order of their twin keys, from start round to start. The
// keys are hashes, so any first few are a random sample, and twins stand together. It passes over
// the first skip.
func (s *Store) Shuffled(tool string, start int64, skip, limit int) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM (
			SELECT id FROM (SELECT id FROM calls WHERE tool = ?1 AND twin >= ?2 ORDER BY twin LIMIT ?3 + ?4)
			UNION ALL SELECT id FROM (SELECT id FROM calls WHERE tool = ?1 AND twin < ?2 ORDER BY twin LIMIT ?3 + ?4)
			LIMIT ?4 OFFSET ?3
		) drawn CROSS JOIN calls c ON c.id = drawn.id`, tool, start, skip, limit)
}

// Tally is how many calls of one tool are stored.
type Tally struct {
	Tool  string
	Calls int
}

// Tallies counts the calls, the commonest tool first.
func (s *Store) Tallies() ([]Tally, error) {
	return query(s, func(t *Tally) []any {
		return []any{&t.Tool, &t.Calls}
	}, `SELECT tool, calls FROM tallies ORDER BY calls DESC, tool`)
}
