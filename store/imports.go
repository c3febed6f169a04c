package store

import "time"

// AddToStep appends rows to a step, or with 0 to a new one, and returns it. An import is stored in
// batches, which one undo must take back together.
func (s *Store) AddToStep(lineage, step int64, labels []Label) (int64, error) {
	if len(labels) == 0 {
		return step, nil
	}
	err := s.write(func(t *tx) {
		if step == 0 {
			step = t.nextStep()
		}
		lineage, now := t.current(lineage), time.Now().UnixMilli()
		for _, l := range labels {
			l.Step, l.At = step, now
			t.putLabel(lineage, l)
		}
	})
	return step, err
}

// UndoLastOf takes back the last step that still stands and has one of these origins, whoever its
// reviewers are. It returns the calls of that step.
func (s *Store) UndoLastOf(lineage int64, origins []string) (calls []int64, err error) {
	err = s.write(func(t *tx) {
		lineage := t.current(lineage)
		step := t.number(`SELECT max(step) FROM labels WHERE lineage = ?1
			AND origin IN (SELECT value FROM json_each(?2))
			AND step NOT IN (SELECT step FROM labels WHERE lineage = ?1 AND act = 'undo')`, lineage, list(origins))
		t.exec(`INSERT INTO labels SELECT DISTINCT NULL, lineage, call, step, reviewer, 'undo', '', origin, 0, ?
			FROM labels WHERE step = ?`, time.Now().UnixMilli(), step)
		calls = queryIn(t, column[int64], `SELECT DISTINCT call FROM labels WHERE step = ? ORDER BY call`, step)
	})
	return calls, err
}
