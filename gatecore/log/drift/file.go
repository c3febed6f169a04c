package drift

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

// window is a stats file. Every judged call reads and writes one whole, so it goes through canon:
// with encoding/json that was half of the hook's own work.
type window struct {
	Decisions     []Sample
	LastDriftAtMs *int64
}

func statsFile(h home.Home, ruleHash string) string { return h.Decide("stats", ruleHash+".json") }

func member[T any](o canon.Object, key string) (T, bool) {
	v, _ := o.Get(key)
	value, ok := v.(T)
	return value, ok
}

// readFile treats a bad file as empty and drops a bad sample: the window simply fills again.
func readFile(path, ruleHash string) (w window) {
	data, _ := os.ReadFile(path)
	parsed, _ := canon.Parse(data)
	file, _ := parsed.(canon.Object)
	version, _ := file.Get("v")
	if hash, _ := file.Text("ruleHash"); version != 1.0 || hash != ruleHash {
		return w
	}
	if at, ok := member[float64](file, "lastDriftAtMs"); ok {
		w.LastDriftAtMs = new(int64(at))
	}
	decisions, _ := member[[]any](file, "decisions")
	w.Decisions = make([]Sample, 0, len(decisions)+1)
	for _, v := range decisions {
		if s, ok := readSample(v); ok {
			w.Decisions = append(w.Decisions, s)
		}
	}
	return w
}

func readSample(v any) (s Sample, ok bool) {
	o, _ := v.(canon.Object)
	at, _ := member[float64](o, "atMs")
	outcome, _ := o.Text("outcome")
	s.AtMs, s.Outcome = int64(at), rule.Outcome(outcome)
	s.ModelDigest, _ = o.Text("modelDigest")
	s.Unknown, _ = member[bool](o, "unknown")
	s.P, ok = member[canon.Object](o, "p")
	return s, ok && outcome != "" && !slices.ContainsFunc(s.P, func(p canon.Member) bool {
		_, isNumber := p.Value.(float64)
		return !isNumber
	})
}

func (w window) encode(ruleHash string) []byte {
	text := append(make([]byte, 0, 160*len(w.Decisions)),
		`{"v":1,"ruleHash":`+canon.String(ruleHash)+`,"decisions":[`...)
	var o canon.Object
	for i, s := range w.Decisions {
		if i > 0 {
			text = append(text, ',')
		}
		o = append(o[:0], canon.Member{Key: "atMs", Value: float64(s.AtMs)},
			canon.Member{Key: "outcome", Value: string(s.Outcome)}, canon.Member{Key: "p", Value: s.P})
		if s.ModelDigest != "" {
			o = append(o, canon.Member{Key: "modelDigest", Value: s.ModelDigest})
		}
		if s.Unknown {
			o = append(o, canon.Member{Key: "unknown", Value: true})
		}
		text = canon.AppendCompact(text, o)
	}
	return append(text, `],"lastDriftAtMs":`+canon.String(w.LastDriftAtMs)+"}\n"...)
}

// read gives a rule's window with the samples that were left beside it, and names their files.
func read(h home.Home, ruleHash string) (w window, left []string) {
	path := statsFile(h, ruleHash)
	w = readFile(path, ruleHash)
	entries, _ := os.ReadDir(path + leftSuffix)
	for _, e := range entries {
		if name := filepath.Join(path+leftSuffix, e.Name()); filepath.Ext(name) == ".json" {
			w.Decisions, left = append(w.Decisions, readFile(name, ruleHash).Decisions...), append(left, name)
		}
	}
	w.Decisions = w.Decisions[max(0, len(w.Decisions)-Kept):]
	return w, left
}

// leftSuffix names the folder where a gate that could not get at the window leaves its sample.
const leftSuffix = ".left"

func leave(path, ruleHash string, s Sample) error {
	if err := os.MkdirAll(path+leftSuffix, 0o700); err != nil {
		return err
	}
	return window{Decisions: []Sample{s}}.write(filepath.Join(path+leftSuffix,
		fmt.Sprint(s.AtMs, "-", rand.Uint64(), ".json")), ruleHash)
}

// write is not home.WriteFile, whose sync would hold up every waiting gate for a file that can be lost.
func (w window) write(path, ruleHash string) error {
	if err := os.WriteFile(path+".tmp", w.encode(ruleHash), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}
