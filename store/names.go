package store

import "slices"

// Names maps the names that workspaces and ledgers use to their lineages.
func (s *Store) Names() (map[string]int64, error) {
	type row struct {
		name    string
		lineage int64
	}
	rows, err := query(s, func(r *row) []any { return []any{&r.name, &r.lineage} }, `SELECT name, lineage FROM names`)
	names := make(map[string]int64, len(rows))
	for _, r := range rows {
		names[r.name] = r.lineage
	}
	return names, err
}

// Join gives a lineage these names, makes it one with any that has one of them, and returns what it
// is then. With a lineage of 0 it goes by the names alone, and starts one if they are all new.
func (s *Store) Join(lineage int64, names []string) (int64, error) {
	const named = `SELECT n.lineage FROM json_each(?) j CROSS JOIN names n ON n.name = j.value`
	known, err := query(s, column[int64], named, list(names))
	if err != nil {
		return 0, err
	}
	if len(known) == len(names) && len(slices.Compact(known)) == 1 && (lineage == 0 || lineage == known[0]) {
		return known[0], nil
	}
	err = s.write(func(t *tx) {
		all := queryIn(t, column[int64], named, list(names))
		if lineage != 0 {
			all = append(all, t.current(lineage))
		}
		lineage = t.unite(all)
		t.exec(`INSERT OR IGNORE INTO names SELECT value, ? FROM json_each(?)`, lineage, list(names))
	})
	return lineage, err
}

// unite makes lineages one, under the oldest number. Of none it makes a new one.
func (t *tx) unite(lineages []int64) int64 {
	if len(lineages) == 0 {
		return 1 + t.number(`SELECT max(n) FROM (SELECT max(id, lineage) AS n FROM versions
			UNION ALL SELECT lineage FROM names UNION ALL SELECT former FROM merged)`)
	}
	lineages = slices.Compact(slices.Sorted(slices.Values(lineages)))
	lineage := lineages[0]
	for _, other := range lineages[1:] {
		t.exec(`INSERT INTO pools SELECT ?, twin, seen FROM pools WHERE lineage = ?
			ON CONFLICT DO UPDATE SET seen = max(seen, excluded.seen)`, lineage, other)
		t.exec(`DELETE FROM pools WHERE lineage = ?`, other)
		for _, table := range ofLineage {
			t.exec(`UPDATE `+table+` SET lineage = ? WHERE lineage = ?`, lineage, other)
		}
		t.exec(`INSERT OR REPLACE INTO merged VALUES (?, ?)`, other, lineage)
	}
	return lineage
}

// ofLineage lists the tables, pools apart, whose rows belong to a lineage.
var ofLineage = []string{"versions", "names", "merged", "labels", "sweeps", "registrations", "runs", "attempts"}

// current follows a lineage that has become part of another since its rule was opened.
func (t *tx) current(lineage int64) int64 {
	return t.number(`SELECT coalesce((SELECT lineage FROM merged WHERE former = ?1), ?1)`, lineage)
}

// LatestVersions has the last version under each ref in each workspace, oldest first.
func (s *Store) LatestVersions() ([]Version, error) {
	return query(s, versionFields, `SELECT `+versionColumns+` FROM versions
		WHERE id IN (SELECT max(id) FROM versions GROUP BY workspace, ref) ORDER BY id`)
}

// History is how much a lineage has.
type History struct {
	Labelled int `json:"labelled"`
	Seen     int `json:"seen"`
	Attempts int `json:"attempts"`
}

// History counts the calls that ever had a label, the seen calls and the attempts.
func (s *Store) History(lineage int64) (h History, err error) {
	err = s.db.QueryRow(`SELECT
		(SELECT count(DISTINCT call) FROM labels WHERE lineage = ?1 AND act IN ('allow', 'refuse')),
		(SELECT count(*) FROM pools WHERE lineage = ?1 AND seen), (`+countAttempts+`)`, lineage).
		Scan(&h.Labelled, &h.Seen, &h.Attempts)
	return h, s.explain(err)
}
