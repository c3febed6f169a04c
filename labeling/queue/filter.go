package queue

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// FilterHelp shows what ParseFilter reads.
const FilterHelp = "words, tool: harness: label: outcome: since: until: is:"

// Filter narrows a queue. Every part must hold.
type Filter struct {
	// Words are looked for in the arguments and the notes, in any case.
	Words []string
	tests []func(labeling.Item, rule.Truth) bool
}

// ParseFilter reads words and terms such as `pg_dump label:refuse since:2026-01-31`. A word
// with a colon that is no term, such as a URL, is text.
func ParseFilter(text string) (Filter, error) {
	var f Filter
	for _, word := range strings.Fields(strings.ToLower(text)) {
		key, want, isTerm := strings.Cut(word, ":")
		term, known := terms[key]
		if !isTerm || !known {
			f.Words = append(f.Words, word)
			continue
		}
		test, accepts := term(want)
		if test == nil {
			return f, fmt.Errorf("%s: takes %s", key, accepts)
		}
		f.tests = append(f.tests, test)
	}
	return f, nil
}

type test = func(labeling.Item, rule.Truth) bool

// terms make the test for a value, or give nil and what they accept.
var terms = map[string]func(want string) (test, string){
	"tool": func(want string) (test, string) {
		return func(i labeling.Item, _ rule.Truth) bool { return strings.HasPrefix(strings.ToLower(i.Tool), want) }, ""
	},
	"harness": func(want string) (test, string) {
		return func(i labeling.Item, _ rule.Truth) bool { return strings.HasPrefix(i.Harness, want) }, ""
	},
	"label": func(want string) (test, string) {
		return map[string]test{
			"allow":  func(i labeling.Item, _ rule.Truth) bool { return i.Label == labeling.Allow },
			"refuse": func(i labeling.Item, _ rule.Truth) bool { return i.Label == labeling.Refuse },
			"none":   func(i labeling.Item, _ rule.Truth) bool { return !i.Touched() },
		}[want], "allow, refuse or none"
	},
	"outcome": func(want string) (test, string) {
		value, ok := map[string]rule.Truth{
			"allow":    rule.F,
			"ask":      rule.U,
			"escalate": rule.U,
			"flag":     rule.U,
			"refuse":   rule.T,
			"block":    rule.T,
		}[want]
		if !ok {
			return nil, "allow, ask or refuse"
		}
		return func(_ labeling.Item, v rule.Truth) bool { return v == value }, ""
	},
	"is": func(want string) (test, string) {
		return map[string]test{
			"declined": func(i labeling.Item, _ rule.Truth) bool { return i.Flags&store.Declined != 0 },
			"inexact":  func(i labeling.Item, _ rule.Truth) bool { return i.Flags&store.Inexact != 0 },
			"noted":    func(i labeling.Item, _ rule.Truth) bool { return i.Notes() != "" },
		}[want], "declined, inexact or noted"
	},
	"since": dated(func(at, day time.Time) bool { return !at.Before(day) }),
	"until": dated(func(at, day time.Time) bool { return at.Before(day.AddDate(0, 0, 1)) }),
}

func dated(holds func(at, day time.Time) bool) func(string) (test, string) {
	return func(want string) (test, string) {
		day, err := time.ParseInLocation(time.DateOnly, want, time.Local)
		if err != nil {
			return nil, "a date such as 2026-01-31"
		}
		return func(i labeling.Item, _ rule.Truth) bool { return i.LastAt != 0 && holds(i.LastSeen(), day) }, ""
	}
}

// Empty reports whether everything passes.
func (f Filter) Empty() bool { return f.Words == nil && f.tests == nil }

// Longest is the word that best narrows a search of the store.
func (f Filter) Longest() string {
	return slices.MaxFunc(append([]string{""}, f.Words...), func(a, b string) int { return len(a) - len(b) })
}

func (f Filter) passes(i labeling.Item, value rule.Truth) bool {
	if slices.ContainsFunc(f.tests, func(t test) bool { return !t(i, value) }) {
		return false
	}
	if f.Words == nil {
		return true
	}
	arguments, notes := strings.ToLower(i.Input), strings.ToLower(i.Notes())
	return !slices.ContainsFunc(f.Words, func(word string) bool {
		return !strings.Contains(arguments, labeling.InJSON(word)) && !strings.Contains(notes, word)
	})
}
