package store

// Event is a gate's note that a decide rule refused or asked, or in shadow would have.
type Event struct {
	Key int64
	// At is the latest moment at which its decide line can have been written.
	At                                  int64
	Harness, Tool, Session, CallID, Ref string
	Shadow                              bool
}

// joinWindow is how long before an event its decide line may be, in milliseconds.
const joinWindow = 2000

// candidates are the unclaimed sightings that fit the event ?1, best first. Where both have a
// call id it decides, and then the line may be as old as a hook can run.
const candidates = `SELECT g.id, g.at, g.call_id <> '' AND g.call_id = e.call_id FROM events e
	CROSS JOIN sightings g ON g.at BETWEEN e.at - iif(e.call_id = '', ?2, 60000) AND e.at AND g.harness = e.harness
		AND e.session IN ('', g.session) AND e.call_id IN ('', g.call_id)
	CROSS JOIN calls c ON c.id = g.call AND c.tool = e.tool
	CROSS JOIN judges j ON j.ref = e.ref AND (j.effective = 'shadow') = e.shadow
	CROSS JOIN verdicts v ON v.call = g.call AND v.judge = j.id AND v.sighting = g.id AND v.outcome <> 'allow'
	WHERE e.key = ?1 AND NOT EXISTS (SELECT 1 FROM events WHERE sighting = g.id AND ref = e.ref)
	ORDER BY g.at DESC LIMIT 2`

// Joined is the state of the events after JoinEvents.
type Joined struct {
	// Joined and Ambiguous count this call's work; an ambiguous event fitted two lines of one instant.
	Joined    int `json:"joined"`
	Ambiguous int `json:"ambiguous"`
	// Unmatched counts all events that still have no line.
	Unmatched int `json:"unmatched"`
}

// JoinEvents gives each unjoined event from since on the latest decide line that fits it.
func (s *Store) JoinEvents(since int64) (j Joined, err error) {
	keys, err := query(s, column[int64], `SELECT key FROM events WHERE sighting IS NULL AND at >= ? ORDER BY at`, since)
	for ; len(keys) > 0 && err == nil; keys = keys[min(len(keys), 2000):] {
		err = s.write(func(t *tx) {
			for _, key := range keys[:min(len(keys), 2000)] {
				t.joinEvent(key, &j)
			}
		})
	}
	if err == nil {
		err = s.explain(s.db.QueryRow(`SELECT count(*) FROM events WHERE sighting IS NULL`).Scan(&j.Unmatched))
	}
	return j, err
}

func (t *tx) joinEvent(key int64, j *Joined) {
	stmt := t.prepare(candidates)
	if t.err != nil {
		return
	}
	rows, err := stmt.Query(key, joinWindow)
	t.err = err
	if err != nil {
		return
	}
	var id, at [2]int64
	var certain bool
	n := 0
	for ; t.err == nil && rows.Next(); n++ {
		t.err = rows.Scan(&id[n], &at[n], &certain)
	}
	rows.Close()
	if n == 0 {
		return
	}
	t.exec(`UPDATE events SET sighting = ? WHERE key = ?`, id[0], key)
	j.Joined++
	if n == 2 && at[0] == at[1] && !certain {
		j.Ambiguous++
	}
}
