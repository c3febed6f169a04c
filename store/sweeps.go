package store

import "time"

// Sweep is one row of what reviewers said of groups. Rows are never changed or removed.
type Sweep struct {
	Step                int64
	Reviewer, Act, Name string
	// Pool is "" for both.
	Pool string
	// Upto is the last call that the store held at the time.
	Upto, At int64
}

// standingSweeps are a lineage's rows that were not undone.
const standingSweeps = ` FROM sweeps WHERE lineage = ?1 AND step NOT IN (SELECT step FROM sweeps WHERE act = 'undo')`

// Sweeps lists a lineage's rows that stand, in the order that they were given.
func (s *Store) Sweeps(lineage int64) ([]Sweep, error) {
	return query(s, sweepFields, sweepColumns+standingSweeps+` ORDER BY step, id`, lineage)
}

// SweepRows is Sweeps with the rows that were undone, and those that undid them.
func (s *Store) SweepRows(lineage int64) ([]Sweep, error) {
	return query(s, sweepFields, sweepColumns+` FROM sweeps WHERE lineage = ? ORDER BY step, id`, lineage)
}

const sweepColumns = `SELECT step, reviewer, act, name, pool, upto, at`

func sweepFields(w *Sweep) []any {
	return []any{&w.Step, &w.Reviewer, &w.Act, &w.Name, &w.Pool, &w.Upto, &w.At}
}

// ReceiveSweeps appends other machines' rows. They cover the calls that are stored now.
func (s *Store) ReceiveSweeps(lineage int64, sweeps []Sweep) error {
	if len(sweeps) == 0 {
		return nil
	}
	return s.write(func(t *tx) {
		lineage, upto := t.current(lineage), t.number(`SELECT max(id) FROM calls`)
		for _, w := range sweeps {
			t.exec(`INSERT INTO sweeps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`,
				lineage, w.Step, w.Reviewer, w.Act, w.Name, w.Pool, upto, w.At)
		}
	})
}

// AddSweeps appends rows as one step, which covers the calls that are stored now.
func (s *Store) AddSweeps(lineage int64, sweeps []Sweep) error {
	return s.write(func(t *tx) {
		lineage, step, upto := t.current(lineage), t.nextStep(), t.number(`SELECT max(id) FROM calls`)
		for _, w := range sweeps {
			t.exec(`INSERT INTO sweeps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`,
				lineage, step, w.Reviewer, w.Act, w.Name, w.Pool, upto, time.Now().UnixMilli())
		}
	})
}

// EverRefused lists the calls that have had a refuse label, whether or not it stands.
func (s *Store) EverRefused(lineage int64) ([]int64, error) {
	return query(s, column[int64], `SELECT DISTINCT call FROM labels WHERE lineage = ? AND act = 'refuse'`, lineage)
}
