// Package drift keeps each rule's recent answers, and tells when they no longer look like the
// evaluation that pinned it. It is not public API.
package drift

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/intutic/gatecore/home"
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
	AtMs    int64              `json:"atMs"`
	Outcome rule.Outcome       `json:"outcome"`
	P       map[string]float64 `json:"p"`
	// ModelDigest is absent in samples that Intutic 3.0 wrote, which count for every model.
	ModelDigest string `json:"modelDigest,omitempty"`
	// Unknown is an escalation to an evaluation, even where escalate: refuse made it a refusal.
	Unknown bool `json:"unknown,omitempty"`
}

// NewSample records what a model made of one call.
func NewSample(r *rule.Rule, readings rule.Readings, v rule.Verdict, digest string, now time.Time) Sample {
	s := Sample{now.UnixMilli(), v.Outcome, map[string]float64{}, digest, v.Value == rule.U}
	for i, q := range r.Questions {
		s.P[q.Name] = readings[i].P
	}
	return s
}

// window is a stats file; its samples are raw while it is being read.
type window[S any] struct {
	V             int    `json:"v"`
	RuleHash      string `json:"ruleHash"`
	Decisions     []S    `json:"decisions"`
	LastDriftAtMs *int64 `json:"lastDriftAtMs"`
}

func statsFile(h home.Home, ruleHash string) string { return h.Decide("stats", ruleHash+".json") }

// read treats a bad file as empty and drops a bad sample: the window simply fills again.
func read(h home.Home, ruleHash string) window[Sample] {
	w := window[Sample]{V: 1, RuleHash: ruleHash}
	var stored window[json.RawMessage]
	data, _ := os.ReadFile(statsFile(h, ruleHash))
	if json.Unmarshal(data, &stored) != nil || stored.V != 1 || stored.RuleHash != ruleHash {
		return w
	}
	w.LastDriftAtMs = stored.LastDriftAtMs
	for _, raw := range stored.Decisions {
		var s Sample
		if json.Unmarshal(raw, &s) == nil && s.Outcome != "" && s.P != nil {
			w.Decisions = append(w.Decisions, s)
		}
	}
	return w
}

// Record adds a sample to a rule's window, waiting for other gates until ctx ends. evalRunID is
// that of the pin for the sample's model, or "". It returns the drift to report: at most one a day.
func Record(ctx context.Context, h home.Home, ruleHash, evalRunID string, s Sample) (*Finding, error) {
	path, baseline := statsFile(h, ruleHash), readBaseline(h, ruleHash, evalRunID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Unlock()

	w := read(h, ruleHash)
	w.Decisions = append(w.Decisions[max(0, len(w.Decisions)+1-Kept):], s)
	var due *Finding
	if baseline != nil && (w.LastDriftAtMs == nil || s.AtMs-*w.LastDriftAtMs >= quiet.Milliseconds()) {
		if found := measure(w.Decisions, s.ModelDigest, baseline).Findings; len(found) > 0 {
			due, w.LastDriftAtMs = &found[0], &s.AtMs
		}
	}
	// Not home.WriteFile: its sync would hold up every waiting gate, for a file that can be lost.
	if err := os.WriteFile(path+".tmp", home.JSON(w, ""), 0o600); err != nil {
		return nil, err
	}
	if err := os.Rename(path+".tmp", path); err != nil {
		return nil, err
	}
	return due, nil
}
