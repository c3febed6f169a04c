package store

// Sessions gives, for each of these calls that has one, the session in which it first occurred.
func (s *Store) Sessions(ids []int64) (map[int64]string, error) {
	type first struct {
		call    int64
		session string
	}
	rows, err := query(s, func(f *first) []any { return []any{&f.call, &f.session} }, `
		SELECT j.value, coalesce((SELECT session FROM sightings WHERE call = j.value AND session != ''
			ORDER BY at, session LIMIT 1), '')
		FROM json_each(?) j`, list(ids))
	sessions := make(map[int64]string, len(rows))
	for _, row := range rows {
		sessions[row.call] = row.session
	}
	return sessions, err
}

// CountLabelled counts the calls that have a label of this origin, under any rule.
func (s *Store) CountLabelled(origin string) (int, error) {
	counts, err := query(s, column[int], `SELECT count(DISTINCT call) FROM labels WHERE origin = ?`, origin)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}
