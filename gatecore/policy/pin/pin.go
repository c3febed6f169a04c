// Package pin reads and writes pins: the evidence that one version of a rule may enforce on one
// model. It is not public API.
package pin

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"example.com/intutic/gatecore/base/canon"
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

// For picks the first pin of a model, or nil.
func For(pins []Pin, digest string) *Pin {
	for i := range pins {
		if pins[i].ModelDigest == digest {
			return &pins[i]
		}
	}
	return nil
}
