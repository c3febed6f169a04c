package store

import "example.com/intutic/gatecore/base/advice"

// Registration is a pre-registration, as the canonical JSON that its file must still match.
type Registration struct {
	ID       int64
	Document string
}

// Register records a registration.
func (s *Store) Register(lineage int64, document string) (id int64, err error) {
	err = s.write(func(t *tx) {
		id, _ = t.exec(`INSERT INTO registrations VALUES (NULL, ?, ?)`, t.current(lineage), document)
	})
	return id, err
}

// Registrations lists a lineage's, newest first.
func (s *Store) Registrations(lineage int64) ([]Registration, error) {
	return query(s, func(r *Registration) []any { return []any{&r.ID, &r.Document} },
		`SELECT id, document FROM registrations WHERE lineage = ? ORDER BY id DESC`, lineage)
}

// Status is how a registered run stands.
type Status string

// Only an Incomplete run can change its status.
const (
	Incomplete Status = "incomplete"
	Passed     Status = "passed"
	Failed     Status = "failed"
	// Void means that the model changed during the run.
	Void Status = "void"
	// Abandoned means that another run was started in its place.
	Abandoned Status = "abandoned"
)

// Run is one attempt at a pin.
type Run struct {
	ID                        string
	Registration              int64
	RuleHash, Digest, SetHash string
	Status                    Status
	// Report is JSON: what was known at the start, until the run ends.
	Report    string
	StartedAt int64
}

// RunCase is a case as it was frozen. Result is JSON, or "" until the run ends.
type RunCase struct {
	Call                        Call
	Name, Label, Origin, Result string
	// Seen is the twin key that StartRun marks.
	Seen int64
}

// ErrRaced means that another process started a run, or saw a case, after the cases were chosen.
var ErrRaced = advice.Errorf("another process used this rule's fresh cases a moment ago").
	Next("run the command again")

// StartRun records attempt number attempt, freezes its cases and marks them as seen, all or
// nothing. Unless the cases are reused, none may have been seen.
func (s *Store) StartRun(lineage int64, attempt int, run Run, cases []RunCase, reused bool) error {
	twins := make([]int64, len(cases))
	for i, c := range cases {
		twins[i] = c.Seen
	}
	return s.write(func(t *tx) {
		lineage := t.current(lineage)
		seen := t.number(`SELECT count(*) FROM pools WHERE lineage = ? AND seen AND twin IN (SELECT value FROM `+
			`json_each(?))`, lineage, list(twins))
		earlier := t.number(countAttempts, lineage)
		if t.err == nil && (seen > 0 && !reused || int(earlier) != attempt-1) {
			t.err = ErrRaced
		}
		t.deal(lineage, twins, true)
		t.exec(`UPDATE runs SET status = ? WHERE lineage = ? AND status = ?`, Abandoned, lineage, Incomplete)
		t.exec(`INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			run.ID, lineage, run.Registration, run.RuleHash, run.Digest, run.SetHash, Incomplete, run.Report,
			run.StartedAt)
		for n, c := range cases {
			t.putCall(&c.Call)
			t.exec(`INSERT INTO run_cases VALUES (?, ?, ?, ?, ?, ?, '')`, run.ID, n, c.Call.ID, c.Name, c.Label,
				c.Origin)
		}
	})
}

// EndRun gives an incomplete run its status, report and one result for each case.
func (s *Store) EndRun(id string, status Status, report string, results []string) error {
	return s.write(func(t *tx) {
		if _, open := t.exec(`UPDATE runs SET status = ?, report = ? WHERE id = ? AND status = ?`, status, report, id,
			Incomplete); !open {
			return
		}
		for n, result := range results {
			t.exec(`UPDATE run_cases SET result = ? WHERE run = ? AND n = ?`, result, id, n)
		}
	})
}

// Runs lists a lineage's attempts, oldest first.
func (s *Store) Runs(lineage int64) ([]Run, error) {
	return query(s, func(r *Run) []any {
		return []any{&r.ID, &r.Registration, &r.RuleHash, &r.Digest, &r.SetHash, &r.Status, &r.Report, &r.StartedAt}
	}, `SELECT id, registration, rule_hash, digest, set_hash, status, report, `+
		`started_at FROM runs WHERE lineage = ? ORDER BY rowid`, lineage)
}

// RunCases lists a run's frozen cases in order.
func (s *Store) RunCases(id string) ([]RunCase, error) {
	return query(s, func(c *RunCase) []any {
		return append(callFields(&c.Call), &c.Name, &c.Label, &c.Origin, &c.Result)
	},
		`SELECT `+callColumns+`, r.name, r.label, r.origin, r.result FROM run_cases r JOIN calls c ON c.id = r.call `+
			`WHERE r.run = ? ORDER BY r.n`, id)
}
