package store

// Attempt is a registered run in brief, as other machines know it.
type Attempt struct {
	ID       string `json:"id"`
	RuleHash string `json:"ruleHash"`
	Digest   string `json:"modelDigest"`
	Standard string `json:"standard"`
	Status   Status `json:"status"`
	// StartedAt is in Unix milliseconds.
	StartedAt int64 `json:"startedAt"`
	// Caught is how many of its Refuse cases the rule stopped.
	Caught int `json:"caught"`
	Refuse int `json:"refuse"`
	// Elsewhere means that it came from a ledger.
	Elsewhere bool `json:"-"`
}

const countAttempts = `SELECT (SELECT count(*) FROM runs WHERE lineage = ?1) +
	(SELECT count(*) FROM attempts WHERE lineage = ?1)`

// OthersAttempts lists the runs that other machines made for a lineage, oldest first.
func (s *Store) OthersAttempts(lineage int64) ([]Attempt, error) {
	return query(s, func(a *Attempt) []any {
		return []any{
			&a.ID, &a.RuleHash, &a.Digest, &a.Standard, &a.Status, &a.StartedAt, &a.Caught, &a.Refuse, &a.Elsewhere,
		}
	}, `SELECT id, rule_hash, digest, standard, status, started_at, caught, refuse, 1 FROM attempts
		WHERE lineage = ? ORDER BY started_at, id`, lineage)
}

// ReceiveAttempt records another machine's run, or how it ended, and reports whether that is news.
func (s *Store) ReceiveAttempt(lineage int64, a Attempt) (news bool, err error) {
	err = s.write(func(t *tx) {
		_, news = t.exec(`INSERT INTO attempts SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
			WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = ?1)
			ON CONFLICT DO UPDATE SET status = ?6, caught = ?8, refuse = ?9 WHERE status = ?10 AND ?6 <> ?10`,
			a.ID, t.current(lineage), a.RuleHash, a.Digest, a.Standard, a.Status, a.StartedAt, a.Caught, a.Refuse,
			Incomplete)
	})
	return news, err
}
