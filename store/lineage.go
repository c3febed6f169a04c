package store

import (
	"slices"
	"time"

	"example.com/intutic/gatecore/rule"
)

// Version is one wording of a rule, whole enough to be read again.
type Version struct {
	ID, Lineage          int64
	Hash, Ref, Workspace string
	rule.Origin
	// Source is the rule as JSON.
	Source string
	At     int64
}

const versionColumns = `id, lineage, hash, ref, workspace, sop, sop_title, sop_text, source, at`

func versionFields(v *Version) []any {
	return []any{&v.ID, &v.Lineage, &v.Hash, &v.Ref, &v.Workspace, &v.SOP, &v.SOPTitle, &v.Text, &v.Source, &v.At}
}

// Versions lists a lineage's versions, oldest first.
func (s *Store) Versions(lineage int64) ([]Version, error) {
	return query(s, versionFields, `SELECT `+versionColumns+` FROM versions WHERE lineage = ? ORDER BY id`, lineage)
}

// Lineage records a version and returns its lineage: that of the versions with the same hash, or
// the same ref in the same workspace. A version that links two lineages makes them one.
func (s *Store) Lineage(v Version) (lineage int64, err error) {
	const related = ` FROM versions WHERE hash = ?1 OR (ref = ?2 AND workspace = ?3)`
	known, err := query(s, versionFields, `SELECT `+versionColumns+related, v.Hash, v.Ref, v.Workspace)
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(known, func(k Version) bool {
		return k.Hash == v.Hash && k.Ref == v.Ref && k.Workspace == v.Workspace && k.Origin == v.Origin
	}); i >= 0 {
		return known[i].Lineage, nil
	}
	err = s.write(func(t *tx) {
		lineage = t.unite(queryIn(t, column[int64], `SELECT lineage`+related, v.Hash, v.Ref, v.Workspace))
		t.exec(`INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			lineage, v.Hash, v.Ref, v.Workspace, v.SOP, v.SOPTitle, v.Text, v.Source, time.Now().UnixMilli())
	})
	return lineage, err
}

// Pools maps twin keys to true for seen, and to false for held back as fresh. The rest are absent.
func (s *Store) Pools(lineage int64) (map[int64]bool, error) {
	return s.pools(``, lineage)
}

// PoolsOf is Pools for some twin keys.
func (s *Store) PoolsOf(lineage int64, twins []int64) (map[int64]bool, error) {
	return s.pools(` AND twin IN (SELECT value FROM json_each(?))`, lineage, list(twins))
}

func (s *Store) pools(and string, args ...any) (map[int64]bool, error) {
	type row struct {
		twin int64
		seen bool
	}
	rows, err := query(s, func(r *row) []any {
		return []any{&r.twin, &r.seen}
	}, `SELECT twin, seen FROM pools WHERE lineage = ?`+and, args...)
	pools := make(map[int64]bool, len(rows))
	for _, r := range rows {
		pools[r.twin] = r.seen
	}
	return pools, err
}

// See marks twins as seen, for ever.
func (s *Store) See(lineage int64, twins []int64) error { return s.deal(lineage, twins, true) }

// Hold keeps twins back as fresh, unless they have been seen.
func (s *Store) Hold(lineage int64, twins []int64) error { return s.deal(lineage, twins, false) }

func (s *Store) deal(lineage int64, twins []int64, seen bool) error {
	if len(twins) == 0 {
		return nil
	}
	return s.write(func(t *tx) { t.deal(t.current(lineage), twins, seen) })
}

func (t *tx) deal(lineage int64, twins []int64, seen bool) {
	t.exec(`INSERT INTO pools SELECT ?1, value, ?2 FROM json_each(?3) WHERE true ON CONFLICT DO UPDATE SET seen = `+
		`max(seen, ?2)`, lineage, seen, list(twins))
}
