package store

import (
	"cmp"
	"slices"
)

// Logged is a verdict from the decide log, with its sighting.
type Logged struct {
	Verdict
	Call, Sighting, At int64
	Harness            string
	LatencyMs          float64
}

const loggedColumns = `v.call, v.sighting, g.at, g.harness, g.latency_ms, v.outcome, v.state_hash, v.answers,
	j.rule_hash, j.ref, j.model, j.digest, j.effective, j.why`

func loggedFields(l *Logged) []any {
	return []any{&l.Call, &l.Sighting, &l.At, &l.Harness, &l.LatencyMs, &l.Outcome, &l.StateHash, &l.Answers,
		&l.RuleHash, &l.Ref, &l.Model, &l.Digest, &l.Effective, &l.Why}
}

func (s *Store) judges(lineage int64) ([]int64, error) {
	return query(s, column[int64], `SELECT id FROM judges WHERE rule_hash IN (SELECT hash FROM versions WHERE lineage = ?)`, lineage)
}

func newestFirst(logged []Logged) []Logged {
	slices.SortFunc(logged, func(a, b Logged) int { return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(b.Sighting, a.Sighting)) })
	return logged
}

// LatestVerdicts gives, for each of these calls, the last verdict of every version and model of
// a lineage that judged it, newest first.
func (s *Store) LatestVerdicts(lineage int64, calls []int64) ([]Logged, error) {
	judges, err := s.judges(lineage)
	if err != nil || judges == nil {
		return nil, err
	}
	logged, err := query(s, loggedFields, `SELECT `+loggedColumns+` FROM json_each(?) c CROSS JOIN json_each(?) k
		CROSS JOIN verdicts v ON v.call = c.value AND v.judge = k.value
			AND v.sighting = (SELECT max(sighting) FROM verdicts WHERE call = c.value AND judge = k.value)
		CROSS JOIN judges j ON j.id = v.judge CROSS JOIN sightings g ON g.id = v.sighting`, list(calls), list(judges))
	return newestFirst(logged), err
}

// RecentVerdicts lists a lineage's newest verdicts.
func (s *Store) RecentVerdicts(lineage int64, limit int) ([]Logged, error) {
	judges, err := s.judges(lineage)
	if err != nil {
		return nil, err
	}
	var all []Logged
	for _, judge := range judges {
		logged, err := query(s, loggedFields, `SELECT `+loggedColumns+` FROM verdicts v INDEXED BY verdicts_judge
			CROSS JOIN judges j ON j.id = v.judge CROSS JOIN sightings g ON g.id = v.sighting
			WHERE v.judge = ? ORDER BY v.sighting DESC LIMIT ?`, judge, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, logged...)
	}
	return newestFirst(all)[:min(len(all), limit)], nil
}

// Objections lists the calls of a lineage's newest verdicts that refused or asked.
func (s *Store) Objections(lineage int64, limit int) (calls []int64, err error) {
	judges, err := s.judges(lineage)
	if err != nil {
		return nil, err
	}
	type row struct{ sighting, call int64 }
	var all []row
	for _, judge := range judges {
		rows, err := query(s, func(r *row) []any { return []any{&r.sighting, &r.call} },
			`SELECT sighting, call FROM verdicts WHERE judge = ? AND outcome IN ('refuse', 'escalate') ORDER BY sighting DESC LIMIT ?`, judge, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	slices.SortFunc(all, func(a, b row) int { return cmp.Compare(b.sighting, a.sighting) })
	for _, r := range all[:min(len(all), limit)] {
		calls = append(calls, r.call)
	}
	return calls, nil
}
