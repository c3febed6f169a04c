package store

import (
	"encoding/hex"
	"math"

	"example.com/intutic/gatecore/rule"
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

	// Inexact is any flag which means that this is not what the model saw.
	Inexact = Redacted | Cut | NoCwd
)

// Call is a stored call.
type Call struct {
	ID int64
	rule.Call
	Twin  int64
	Hash  []byte
	Flags Flags
	// Name is the id that a file gave it, if any.
	Name string
	// Sightings counts its occurrences; LastAt and Harness are of the latest.
	Sightings int
	LastAt    int64
	Harness   string
}

// Short names the call by its content, the same on every machine.
func (c Call) Short() string { return hex.EncodeToString(c.Hash[:6]) }

const callColumns = `c.id, c.tool, c.twin, c.hash, c.flags, c.name, c.sightings, c.last_at, c.harness, c.cwd, c.input, c.context`

func callFields(c *Call) []any {
	return []any{&c.ID, &c.Tool, &c.Twin, &c.Hash, &c.Flags, &c.Name, &c.Sightings, &c.LastAt, &c.Harness, &c.Cwd, &c.Input, &c.Context}
}

// putCall gives c its ID, storing it if it is new. A forgotten call stays forgotten.
func (t *tx) putCall(c *Call) (added bool) {
	c.ID, added = t.exec(`INSERT OR IGNORE INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.Tool, c.Twin, c.Hash, int(c.Flags), c.Name, c.Sightings, c.LastAt, c.Harness, c.Cwd, c.Input, c.Context)
	if added {
		t.added[c.Tool]++
	} else {
		c.ID = t.number(`SELECT id FROM calls WHERE tool = ? AND twin = ? AND hash = ?`, c.Tool, c.Twin, c.Hash)
	}
	return added
}

// Calls reads calls by id, in that order.
func (s *Store) Calls(ids []int64) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM json_each(?) j CROSS JOIN calls c ON c.id = j.value`, list(ids))
}

// Named finds the calls that have this Name, or this Short.
func (s *Store) Named(name string) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM calls c WHERE name = ?1 OR hex(substr(hash, 1, 6)) = upper(?1)`, name)
}

// Twins lists a call's group, itself included.
func (s *Store) Twins(c Call) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM calls c WHERE tool = ? AND twin = ?`, c.Tool, c.Twin)
}

// Shuffled walks a tool's calls in the order of their twin keys, from start round to start. The
// keys are hashes, so any first few are a random sample, and twins stand together.
func (s *Store) Shuffled(tool string, start int64, limit int) ([]Call, error) {
	const span = `SELECT ` + callColumns + ` FROM calls c WHERE tool = ? AND twin BETWEEN ? AND ? ORDER BY twin LIMIT ?`
	calls, err := query(s, callFields, span, tool, start, int64(math.MaxInt64), limit)
	if err != nil || len(calls) == limit || start == math.MinInt64 {
		return calls, err
	}
	rest, err := query(s, callFields, span, tool, int64(math.MinInt64), start-1, limit-len(calls))
	return append(calls, rest...), err
}

// Tally is how many calls of one tool are stored.
type Tally struct {
	Tool  string
	Calls int
}

// Tallies counts the calls, the commonest tool first.
func (s *Store) Tallies() ([]Tally, error) {
	return query(s, func(t *Tally) []any { return []any{&t.Tool, &t.Calls} }, `SELECT tool, calls FROM tallies ORDER BY calls DESC, tool`)
}

// Forgotten picks out the calls whose text has been erased.
func (s *Store) Forgotten(ids []int64) (map[int64]bool, error) {
	found, err := query(s, column[int64], `SELECT c.id FROM json_each(?) j CROSS JOIN calls c ON c.id = j.value WHERE c.flags & ?`, list(ids), int(Forgotten))
	forgotten := map[int64]bool{}
	for _, id := range found {
		forgotten[id] = true
	}
	return forgotten, err
}

// Forget erases the text of calls and of the notes on them, from the file and its journal too.
// Their hashes stay. It returns the files that they were read from.
func (s *Store) Forget(ids []int64) ([]string, error) {
	err := s.write(func(t *tx) {
		const chosen = ` IN (SELECT value FROM json_each(?1))`
		t.exec(`INSERT INTO search (search, rowid, input) SELECT 'delete', id, input FROM calls WHERE id <= `+indexed+` AND id`+chosen, list(ids))
		t.exec(`UPDATE calls SET input = '', cwd = '', context = '', flags = flags | ?2 WHERE id`+chosen, list(ids), int(Forgotten))
		t.exec(`UPDATE labels SET note = '' WHERE call`+chosen, list(ids))
	})
	if err != nil {
		return nil, err
	}
	if _, err := s.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`); err != nil {
		return nil, s.explain(err)
	}
	return query(s, column[string], `SELECT path FROM sources WHERE id IN
		(SELECT source FROM sightings WHERE call IN (SELECT value FROM json_each(?))) ORDER BY path`, list(ids))
}
