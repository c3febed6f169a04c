// Package drift keeps each rule's recent answers, and tells when they no longer look like the
// evaluation that pinned it. It is not public API.
package drift

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

const (
	// Kept is how many decisions a rule's window holds.
	Kept = 200
	// Needed is how many it takes before drift is judged.
	Needed = 20
	// quiet is the least time between two reports of drift in one rule.
	quiet = 24 * time.Hour
)

// Sample is one answered decision.
type Sample struct {
	AtMs    int64
	Outcome rule.Outcome
	// P holds a number for each question's name.
	P canon.Object
	// ModelDigest is "" in samples that Intutic 3.0 wrote, which count for every model.
	ModelDigest string
	// Unknown is an escalation to an evaluation, even where escalate: refuse made it a refusal.
	Unknown bool
}

// NewSample records what a judge made of one call.
func NewSample(probabilities canon.Object, v rule.Verdict, digest string, now time.Time) Sample {
	return Sample{now.UnixMilli(), v.Outcome, probabilities, digest, v.Value == rule.U}
}

// Record adds a sample to a rule's window, or once ctx ends leaves it for the next gate to add.
// evalRunID is that of the pin for the sample's model, or "". It returns the drift to report: at
// most one a day.
func Record(ctx context.Context, h home.Home, ruleHash, evalRunID string, s Sample) (*Finding, error) {
	path, baseline := statsFile(h, ruleHash), readBaseline(h, ruleHash, evalRunID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if free, _ := lock.TryLock(); !free {
		if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
			return nil, leave(path, ruleHash, s)
		}
	}
	defer lock.Unlock()

	w, left := read(h, ruleHash)
	w.Decisions = append(w.Decisions[max(0, len(w.Decisions)+1-Kept):], s)
	var due *Finding
	if baseline != nil && (w.LastDriftAtMs == nil || s.AtMs-*w.LastDriftAtMs >= quiet.Milliseconds()) {
		if found := measure(w.Decisions, s.ModelDigest, baseline).Findings; len(found) > 0 {
			due, w.LastDriftAtMs = &found[0], &s.AtMs
		}
	}
	if err := w.write(path, ruleHash); err != nil {
		return nil, err
	}
	for _, name := range left {
		_ = os.Remove(name) // at worst its sample counts twice
	}
	return due, nil
}
