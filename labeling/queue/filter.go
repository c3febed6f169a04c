package queue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// FilterHelp shows what ParseFilter reads.
const FilterHelp = `words, OR, -word, "a phrase", /regex/, program: tool: harness: label: outcome: since: until: is:`

// The limits of a filter.
const mostTerms, mostBytes = 100, 4096

// Filter narrows a queue. A call passes if it meets every condition of one alternative.
type Filter struct{ alternatives [][]condition }

// condition is what one term asks of a call.
type condition struct {
	test    test
	negated bool
	// texts, if not nil, are in the arguments of every call that passes, unless a note made it pass.
	texts store.Texts
	// reviewed means that only a call that a reviewer has touched can pass.
	reviewed bool
	// judged means that it goes by the call's answer.
	judged bool
}

type test = func(*subject) bool

// subject is a call that is being tested.
type subject struct {
	*labeling.Item
	value rule.Truth
	lower string
}

// arguments are in JSON, and in lower case.
func (s *subject) arguments() string {
	if s.lower == "" {
		s.lower = strings.ToLower(s.Input)
	}
	return s.lower
}

// ParseFilter reads terms such as `pg_dump -test label:none OR program:scp`. With an error it
// gives the filter as far as it reads, for a line that is still being typed.
func ParseFilter(text string) (Filter, error) {
	var f Filter
	terms := split(text[:min(len(text), mostBytes)])
	if len(text) > mostBytes || len(terms) > mostTerms {
		return f, fmt.Errorf("a search may have up to %d terms and %d bytes", mostTerms, mostBytes)
	}
	begun := false
	for i, t := range terms {
		if t.isOr() {
			if !begun || i == len(terms)-1 {
				return f, errors.New("OR needs something to look for on each side")
			}
			begun = false
			continue
		}
		c, err := t.condition()
		if err != nil {
			return f, err
		}
		if !begun {
			f.alternatives, begun = append(f.alternatives, nil), true
		}
		last := &f.alternatives[len(f.alternatives)-1]
		*last = append(*last, c)
	}
	return f, nil
}

// Empty reports whether everything passes.
func (f Filter) Empty() bool { return f.alternatives == nil }

// Judged reports whether it takes an answer to tell that a call passes.
func (f Filter) Judged() bool {
	return slices.ContainsFunc(slices.Concat(f.alternatives...), func(c condition) bool { return c.judged })
}

// Texts narrow the store to the calls that may pass, of those that no reviewer has touched. They
// are nil if none can.
func (f Filter) Texts() (texts store.Texts) {
	if f.Empty() {
		return store.AnyText
	}
	for _, conditions := range f.alternatives {
		needed := store.AnyText
		for _, c := range conditions {
			switch {
			case c.negated:
			case c.reviewed:
				needed = nil
			case c.texts != nil:
				needed = both(needed, c.texts)
			}
		}
		texts = append(texts, needed...)
	}
	return texts
}

// MayPass is false for a call that does not pass whatever its answer.
func (f Filter) MayPass(item *labeling.Item) bool {
	return f.meets(subject{Item: item}, func(c condition) bool { return c.judged })
}

func (f Filter) passes(item *labeling.Item, value rule.Truth) bool {
	return f.Empty() || f.meets(subject{Item: item, value: value}, func(condition) bool { return false })
}

func (f Filter) meets(s subject, waived func(condition) bool) bool {
	fails := func(c condition) bool { return !waived(c) && c.test(&s) == c.negated }
	return f.Empty() || slices.ContainsFunc(f.alternatives, func(conditions []condition) bool {
		return !slices.ContainsFunc(conditions, fails)
	})
}
