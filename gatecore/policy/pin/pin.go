// Package pin reads and writes pins: the evidence that one version of a rule may enforce on one
// model. It is not public API.
package pin

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

// Pin has exactly the keys that Intutic 3.0 accepts: any other voids it there, and so here.
type Pin struct {
	ModelDigest string         `json:"modelDigest"`
	EvalRunID   string         `json:"evalRunId"`
	Source      string         `json:"source"`
	Combiner    *rule.Combiner `json:"combiner,omitempty"`
	Band        *rule.Band     `json:"band,omitempty"`
	// Temperature is accepted and never applied.
	Temperature map[string]float64 `json:"temperature,omitempty"`
}

// Reducer is the combiner that replaces `when` under this pin, with its band, or nil.
func (p *Pin) Reducer() *rule.Combiner {
	if p == nil || p.Combiner == nil {
		return nil
	}
	return &rule.Combiner{Bias: p.Combiner.Bias, Weights: p.Combiner.Weights, Band: p.Band}
}

// FromValue checks a parsed pin.
func FromValue(v any) (p Pin, err error) {
	obj, ok := v.(canon.Object)
	if !ok {
		return p, errors.New("it is not a JSON object")
	}
	for _, m := range obj {
		inner, _ := m.Value.(canon.Object)
		_, ok := m.Value.(string)
		switch m.Key {
		case "modelDigest", "evalRunId", "source":
		case "temperature":
			ok = allNumbers(m.Value)
		case "band":
			ok = allNumbers(m.Value) && hasExactly(inner, "yes_at", "no_below")
		case "combiner":
			weights, _ := inner.Get("weights")
			ok = hasExactly(inner, "bias", "weights") && allNumbers(weights) && allNumbers(inner.With("weights", 0.0))
		default:
			return p, fmt.Errorf("it has the unknown key %q", m.Key)
		}
		if !ok {
			return p, fmt.Errorf("its %s is malformed", m.Key)
		}
	}
	if err := json.Unmarshal([]byte(canon.Compact(obj)), &p); err != nil {
		return p, err
	}
	if p.ModelDigest == "" || p.EvalRunID == "" || p.Source != "local" && p.Source != "server" {
		return p, errors.New("it needs modelDigest, evalRunId and a source of local or server")
	}
	if p.Band != nil && !p.Band.Valid() {
		return p, errors.New("its band is out of range")
	}
	return p, nil
}

func hasExactly(obj canon.Object, a, b string) bool {
	_, hasA := obj.Get(a)
	_, hasB := obj.Get(b)
	return len(obj) == 2 && hasA && hasB
}

func allNumbers(v any) bool {
	obj, ok := v.(canon.Object)
	for _, m := range obj {
		if n, isNumber := m.Value.(float64); !isNumber || math.IsInf(n, 0) {
			return false
		}
	}
	return ok
}

// File is a pin on disk. Void says why gates ignore it, or is nil.
type File struct {
	Pin
	Path string
	Void error
}

// Files reads a rule version's pin files in name order, void ones too.
func Files(h home.Home, ruleHash string) []File {
	entries, _ := os.ReadDir(h.Evals(ruleHash)) // no folder means no pins
	var files []File
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		f := File{Path: h.Evals(ruleHash, entry.Name())}
		data, err := os.ReadFile(f.Path)
		var v any
		if err == nil {
			v, err = canon.Parse(data)
		}
		if err == nil {
			f.Pin, err = FromValue(v)
		}
		f.Void = err
		files = append(files, f)
	}
	return files
}

// List gives a rule version's valid pins, for any model.
func List(h home.Home, ruleHash string) []Pin {
	pins := []Pin{}
	for _, f := range Files(h, ruleHash) {
		if f.Void == nil {
			pins = append(pins, f.Pin)
		}
	}
	return pins
}

// For picks the first pin of a model, or nil.
func For(pins []Pin, digest string) *Pin {
	for i := range pins {
		if pins[i].ModelDigest == digest {
			return &pins[i]
		}
	}
	return nil
}

// FileName is the name of a file that is kept for each model.
func FileName(digest string) string {
	var name strings.Builder
	for _, r := range digest {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '_' {
			name.WriteRune(r)
		} else {
			name.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return name.String() + ".json"
}

// Write stores a pin in place of any for the same model, and returns its path.
func Write(h home.Home, ruleHash string, p Pin) (string, error) {
	path := h.Evals(ruleHash, FileName(p.ModelDigest))
	for _, f := range Files(h, ruleHash) {
		if f.Void == nil && f.ModelDigest == p.ModelDigest {
			path = f.Path
			break
		}
		if f.Void == nil && f.Path == path { // id:a/b and id:a:b share a name
			path = h.Evals(ruleHash, FileName(p.ModelDigest+"-"+canon.SHA256(p.ModelDigest)[:8]))
		}
	}
	return path, home.WriteJSON(path, p)
}

// Remove deletes the pins of one model, and counts them.
func Remove(h home.Home, ruleHash, digest string) (removed int, err error) {
	for _, f := range Files(h, ruleHash) {
		if f.ModelDigest == digest {
			if err := os.Remove(f.Path); err != nil {
				return removed, err
			}
			removed++
		}
	}
	return removed, nil
}
