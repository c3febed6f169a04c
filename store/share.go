package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// SyncAlone waits until no other process is syncing this store, and keeps it so until done is called.
func (s *Store) SyncAlone(ctx context.Context) (done func(), err error) {
	lock := flock.New(s.path + ".sync")
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { lock.Close() }, s.explain(err)
}

// Said is a row of labels with all that it refers to.
type Said struct {
	Lineage int64
	Label
	Of Call
	// Repeat counts the earlier rows of its step that say the same, as an imported history may.
	Repeat int
}

// OwnLabels lists the rows that were made on this machine, from the one after an id. It leaves out
// those on forgotten calls. last is the id to go on from.
func (s *Store) OwnLabels(lineages []int64, after int64) (rows []Said, last int64, err error) {
	if err := s.db.QueryRow(`SELECT coalesce(max(id), 0) FROM labels`).Scan(&last); err != nil {
		return nil, 0, s.explain(err)
	}
	rows, err = query(s, func(r *Said) []any {
		return append(append(labelFields(&r.Label), &r.Lineage), callFields(&r.Of)...)
	}, `SELECT call, step, reviewer, act, note, origin, resolves, at, l.id, lineage, `+callColumns+`
		FROM labels l NOT INDEXED CROSS JOIN calls c ON c.id = l.call
		WHERE l.id > ? AND l.id <= ? AND lineage IN (SELECT value FROM json_each(?))
			AND l.id > coalesce((SELECT last FROM received WHERE first <= l.id ORDER BY first DESC LIMIT 1), 0)
			AND NOT `+isForgotten+` ORDER BY l.id`, after, last, list(lineages))
	return rows, last, err
}

// ReceiveLabels stores those of a ledger's rows that are new, with their calls, and counts them. A
// row on a call that was masked here goes to the call as this store has it.
func (s *Store) ReceiveLabels(rows []Said) (labels int, err error) {
	err = s.write(func(t *tx) {
		unmasked, lineages := t.unmasked(), map[int64]int64{}
		first := t.number(`SELECT max(id) FROM labels`) + 1
		for i := range rows {
			row := &rows[i]
			if lineages[row.Lineage] == 0 {
				lineages[row.Lineage] = t.current(row.Lineage)
			}
			ids, isNew := unmasked[string(row.Of.Hash)], false
			if ids == nil && !t.isErased(row.Of.Tool, append(t.formerKeys(row.Of.Call, row.Of.Twin), row.Of.Twin)) {
				isNew = t.putCall(&row.Of)
				ids = []int64{row.Of.ID}
			}
			for _, row.Call = range ids {
				if isNew || !t.hasLabel(lineages[row.Lineage], row) {
					t.putLabel(lineages[row.Lineage], row.Label)
					labels++
				}
			}
		}
		if labels > 0 {
			t.exec(`INSERT INTO received SELECT ?, max(id) FROM labels`, first)
		}
	})
	return labels, err
}

// hasLabel is also true of a forgotten call, whose notes must not come back.
func (t *tx) hasLabel(lineage int64, l *Said) bool {
	return t.number(`SELECT ?6 < (SELECT count(*) FROM labels INDEXED BY labels_call
			WHERE lineage = ?1 AND call = ?2 AND step = ?3 AND reviewer = ?4 AND act = ?5)
		OR (SELECT `+isForgotten+` FROM calls WHERE id = ?2)`, lineage, l.Call, l.Step, l.Reviewer, l.Act, l.Repeat) == 1
}

// Masked is what a call became when its secrets were masked for a ledger.
type Masked struct {
	Call, Twin int64
	Hash       []byte
}

// AddMasked remembers masked calls, so that what others say of them finds its way back.
func (s *Store) AddMasked(calls []Masked) error {
	if len(calls) == 0 {
		return nil
	}
	return s.write(func(t *tx) {
		for _, c := range calls {
			t.exec(`INSERT OR REPLACE INTO masked VALUES (?, ?, ?)`, c.Call, c.Twin, c.Hash)
		}
	})
}

// unmasked maps the hash of a masked call to the calls that it stands for.
func (t *tx) unmasked() map[string][]int64 {
	calls := map[string][]int64{}
	for _, m := range queryIn(t, func(m *Masked) []any { return []any{&m.Call, &m.Hash} },
		`SELECT call, hash FROM masked`) {
		calls[string(m.Hash)] = append(calls[string(m.Hash)], m.Call)
	}
	return calls
}

// JoinMasked hands a call the labels of its masked form, which may have come from a ledger before
// the call was known to be the same. On other machines the two are one call.
func (s *Store) JoinMasked() error {
	const pairs = `SELECT same.id AS copy, min(m.call) AS own FROM masked m CROSS JOIN calls c ON c.id = m.call
		CROSS JOIN calls same ON same.tool = c.tool AND same.twin = m.twin AND same.hash = m.hash
		WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT lineage FROM names) n
			CROSS JOIN labels l ON l.lineage = n.lineage AND l.call = same.id)
		GROUP BY same.id`
	found, err := query(s, func(p *[2]int64) []any { return []any{&p[0], &p[1]} }, pairs)
	if len(found) == 0 {
		return err
	}
	return s.write(func(t *tx) {
		for _, pair := range found {
			t.exec(`UPDATE labels SET call = ?2 WHERE lineage IN (SELECT lineage FROM names) AND call = ?1`,
				pair[0], pair[1])
		}
	})
}

// SeeMaskedAlike makes a call and its masked form both seen where one is. They are twins already
// unless the tool is no shell.
func (s *Store) SeeMaskedAlike() error {
	const unseen = `WITH pair AS (SELECT c.twin AS a, m.twin AS b FROM masked m CROSS JOIN calls c ON c.id = m.call
			WHERE c.twin <> m.twin)
		SELECT p.lineage, b, 1 FROM (SELECT a, b FROM pair UNION SELECT b, a FROM pair)
		CROSS JOIN pools p ON p.twin = a AND p.seen
		WHERE NOT EXISTS (SELECT 1 FROM pools WHERE lineage = p.lineage AND twin = b AND seen)`
	found, err := query(s, column[int64], `SELECT 1 FROM (`+unseen+`) LIMIT 1`)
	if len(found) == 0 {
		return err
	}
	return s.write(func(t *tx) { t.exec(`INSERT INTO pools ` + unseen + ` ON CONFLICT DO UPDATE SET seen = 1`) })
}

// PoolsMark changes whenever a lineage's pools do, since rows are only added or made seen.
func (s *Store) PoolsMark(lineage int64) (string, error) {
	var rows, seen int
	err := s.db.QueryRow(`SELECT count(*), coalesce(sum(seen), 0) FROM pools WHERE lineage = ?`, lineage).
		Scan(&rows, &seen)
	return fmt.Sprint(lineage, rows, seen), s.explain(err)
}

// Erased is a group of twins that was forgotten.
type Erased struct {
	Tool string
	Twin int64
}

func erasedFields(e *Erased) []any { return []any{&e.Tool, &e.Twin} }

// ErasedIn lists the forgotten calls that these lineages have labelled or dealt, also as they were masked.
func (s *Store) ErasedIn(lineages []int64) ([]Erased, error) {
	return query(s, erasedFields, `WITH forgotten AS MATERIALIZED (SELECT id, tool, twin FROM calls
			INDEXED BY calls_forgotten WHERE `+isForgotten+`),
		erased AS (SELECT * FROM forgotten c WHERE EXISTS (SELECT 1 FROM json_each(?) j
				WHERE EXISTS (SELECT 1 FROM labels WHERE lineage = j.value AND call = c.id)
					OR EXISTS (SELECT 1 FROM pools WHERE lineage = j.value AND twin = c.twin)))
		SELECT tool, twin FROM erased UNION SELECT tool, m.twin FROM erased JOIN masked m ON m.call = erased.id`,
		list(lineages))
}

// Unerased lists the calls that another machine's forgetting takes in and that still have their text.
// If the store has never met them, it notes the group, so that it never will.
func (s *Store) Unerased(e Erased) ([]Call, error) {
	calls, err := query(s, callFields, `SELECT `+callColumns+` FROM calls c WHERE id IN (
		SELECT id FROM calls WHERE tool = ?1 AND twin = ?2 UNION SELECT call FROM masked WHERE twin = ?2)`,
		e.Tool, e.Twin)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.Twin == e.Twin }) {
		err = s.write(func(t *tx) {
			t.exec(`INSERT OR IGNORE INTO calls (tool, twin, hash, flags, name, sightings, last_at, harness, cwd,
				input, context) VALUES (?, ?, zeroblob(16), ?, '', 0, 0, '', '', '', '')`, e.Tool, e.Twin, int(Forgotten))
		})
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return c.Flags&Forgotten != 0 }), err
}
