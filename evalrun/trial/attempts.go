package trial

import (
	"encoding/json"
	"fmt"
	"time"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Attempt is a registered run in brief.
type Attempt struct {
	EvalRunID   string           `json:"evalRunId"`
	Attempt     int              `json:"attempt"`
	Status      store.Status     `json:"status"`
	Standard    measure.Standard `json:"standard"`
	RuleHash    string           `json:"ruleHash"`
	ModelDigest string           `json:"modelDigest"`
	StartedAt   string           `json:"startedAt"`
	Recall      measure.Rate     `json:"recall"`
	// Elsewhere means that another machine made it, and has its cases.
	Elsewhere bool `json:"elsewhere,omitempty"`
}

func (a Attempt) String() string {
	text := fmt.Sprintf("attempt %d, %.10s, %s: %s", a.Attempt, a.StartedAt, a.Standard, a.Status)
	if a.Recall.N > 0 {
		text += fmt.Sprintf(", recall %d/%d", a.Recall.K, a.Recall.N)
	}
	if a.Elsewhere {
		text += ", on another machine"
	}
	return text
}

// Attempts lists the lineage's registered runs, oldest first: this machine's, and those that a
// ledger has told of.
func Attempts(book *labeling.Book) ([]Attempt, error) {
	briefs, err := Briefs(book.Store, book.Lineage)
	attempts := []Attempt{}
	for i, a := range briefs {
		attempts = append(attempts, Attempt{a.ID, i + 1, a.Status, measure.Standard(a.Standard), a.RuleHash, a.Digest,
			canon.Time(time.UnixMilli(a.StartedAt)), measure.Rate{K: a.Caught, N: a.Refuse}, a.Elsewhere})
	}
	return attempts, err
}

// Briefs is Attempts as a ledger has them.
func Briefs(s *store.Store, lineage int64) ([]store.Attempt, error) {
	runs, err := s.Runs(lineage)
	if err != nil {
		return nil, err
	}
	others, err := s.OthersAttempts(lineage)
	var all []store.Attempt
	for _, run := range runs {
		var r Report
		if err := json.Unmarshal([]byte(run.Report), &r); err != nil {
			return nil, fmt.Errorf("the stored report of %s does not read: %w", run.ID, err)
		}
		// This machine's runs keep their order, even if its clock was put back.
		for len(others) > 0 && others[0].StartedAt < run.StartedAt {
			all, others = append(all, others[0]), others[1:]
		}
		recall := r.Results.Outcomes.Recall()
		all = append(all, store.Attempt{
			ID: run.ID, RuleHash: run.RuleHash, Digest: run.Digest, Standard: string(r.Standard), Status: run.Status,
			StartedAt: run.StartedAt, Caught: recall.K, Refuse: recall.N,
		})
	}
	return append(all, others...), err
}
