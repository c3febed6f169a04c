package judge

import (
	"encoding/json"
	"os"
	"slices"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/home"
)

const (
	freshFor    = 10 * time.Minute
	keptEntries = 16
)

type entry struct {
	URL         string `json:"url"`
	ModelDigest string `json:"modelDigest"`
	AtMs        int64  `json:"atMs"`
	Canary
	// Adapter is absent in entries that Intutic 3.0 wrote.
	Adapter string `json:"adapter,omitempty"`
}

func (e entry) isFor(cfg engines.Config, digest string) bool {
	return e.URL == cfg.URL && e.ModelDigest == digest
}

func cacheFile(h home.Home) string { return h.Decide("canary.json") }

// readCache treats a bad file as empty and drops a bad entry: the canary then simply runs.
func readCache(h home.Home) []entry {
	var file struct {
		V       int
		Entries []json.RawMessage
	}
	data, _ := os.ReadFile(cacheFile(h))
	if json.Unmarshal(data, &file) != nil || file.V != 1 {
		return nil
	}
	var entries []entry
	for _, raw := range file.Entries {
		var e entry
		if json.Unmarshal(raw, &e) == nil && e.ModelDigest != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// CanaryIsFresh reports whether this engine and model passed within the last ten minutes.
func CanaryIsFresh(h home.Home, cfg engines.Config, digest string, now time.Time) bool {
	return slices.ContainsFunc(readCache(h), func(e entry) bool {
		age := now.Sub(time.UnixMilli(e.AtMs))
		return e.isFor(cfg, digest) && e.OK && age >= 0 && age < freshFor &&
			(e.Adapter == "" || e.Adapter == cfg.Adapter)
	})
}

// RememberCanary stores a result. Failing to costs only another run, so it reports nothing.
func RememberCanary(h home.Home, cfg engines.Config, digest string, result Canary, now time.Time) {
	entries := slices.DeleteFunc(readCache(h), func(e entry) bool { return e.isFor(cfg, digest) })
	entries = append(entries, entry{cfg.URL, digest, now.UnixMilli(), result, cfg.Adapter})
	file := struct {
		V       int     `json:"v"`
		Entries []entry `json:"entries"`
	}{1, entries[max(0, len(entries)-keptEntries):]}
	_ = home.WriteFile(cacheFile(h), home.JSON(file, ""), 0o600)
}
