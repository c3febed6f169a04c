package store

import "time"

// Undo is the act of a row that takes back the others of its step.
const Undo = "undo"

// Label is one row of what reviewers did. Rows are never changed or removed.
type Label struct {
	Call, Step                  int64
	Reviewer, Act, Note, Origin string
	// Resolves means that it overrules the reviewers who came before.
	Resolves bool
	At       int64
	// Seq is the order in which this store got its rows, and 0 for one that it has yet to get.
	Seq int64
}

const labelRows = `SELECT call, step, reviewer, act, note, origin, resolves, at, id FROM labels WHERE lineage = ?`

func labelFields(l *Label) []any {
	return []any{&l.Call, &l.Step, &l.Reviewer, &l.Act, &l.Note, &l.Origin, &l.Resolves, &l.At, &l.Seq}
}

// labelOrder is the same on every machine that has the rows. A starter's labels come first, so that
// a newcomer's copy of them reopens nothing that was settled.
const labelOrder = ` ORDER BY call, origin <> 'starter', step, act = 'undo', id`

// Labels lists a lineage's rows by call, and then in the order that they were given.
func (s *Store) Labels(lineage int64) ([]Label, error) {
	return query(s, labelFields, labelRows+labelOrder, lineage)
}

// LabelsOf is Labels for some calls.
func (s *Store) LabelsOf(lineage int64, calls []int64) ([]Label, error) {
	return query(s, labelFields, labelRows+` AND call IN (SELECT value FROM json_each(?))`+labelOrder, lineage,
		list(calls))
}

// AddLabels appends rows as one step.
func (s *Store) AddLabels(lineage int64, labels []Label) error {
	_, err := s.AddToStep(lineage, 0, labels)
	return err
}

func (t *tx) putLabel(lineage int64, l Label) {
	t.exec(`INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		lineage, l.Call, l.Step, l.Reviewer, l.Act, l.Note, l.Origin, l.Resolves, l.At)
}

// UndoStep takes back a reviewer's last step that still stands, apart from labels of some origins.
// It returns the calls of that step, or if it was a sweep, its groups.
func (s *Store) UndoStep(lineage int64, reviewer string, except []string) (calls []int64, groups []string, err error) {
	err = s.write(func(t *tx) {
		lineage := t.current(lineage)
		labelled := t.number(`SELECT step FROM labels l INDEXED BY labels_step WHERE lineage = ? AND reviewer = ?
			AND origin NOT IN (SELECT value FROM json_each(?))
			AND NOT EXISTS (SELECT 1 FROM labels WHERE step = l.step AND act = 'undo') ORDER BY step DESC LIMIT 1`,
			lineage, reviewer, list(except))
		swept := t.number(`SELECT max(step)`+standingSweeps+` AND reviewer = ?2`, lineage, reviewer)
		step, now := max(labelled, swept), time.Now().UnixMilli()
		t.exec(`INSERT INTO labels SELECT DISTINCT NULL, lineage, call, step, reviewer, 'undo', '', origin, 0, ?
			FROM labels WHERE step = ?`, now, step)
		t.exec(`INSERT INTO sweeps SELECT NULL, lineage, step, reviewer, 'undo', name, pool, upto, ?
			FROM sweeps WHERE step = ?`, now, step)
		calls = queryIn(t, column[int64], `SELECT call FROM labels WHERE step = ? AND act = 'undo' ORDER BY id`, step)
		groups = queryIn(t, column[string], `SELECT name FROM sweeps WHERE step = ? AND act = 'undo' ORDER BY id`, step)
	})
	return calls, groups, err
}
