package queue

import (
	"fmt"
	"strings"
	"time"

	"example.com/intutic/gatecore/call/shell"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// condition reads the term. A word with a colon whose key we do not know, such as a URL, is text.
func (t term) condition() (c condition, err error) {
	text := strings.ToLower(t.text)
	key, want, hasColon := strings.Cut(text, ":")
	read, known := keyed[key]
	switch {
	case t.mark == '/':
		c, err = matching(t.text)
	case t.mark == 0 && hasColon && known:
		var accepts string
		c, accepts = read(want)
		if c.test == nil {
			err = fmt.Errorf("%s: takes %s", key, accepts)
		}
	default:
		c = holding(text)
	}
	c.negated = t.negated
	return c, err
}

// holding looks for text in the arguments and the notes.
func holding(text string) condition {
	inJSON := labeling.InJSON(text)
	return condition{texts: store.Texts{{text}}, test: func(s *subject) bool {
		return strings.Contains(s.arguments(), inJSON) || strings.Contains(strings.ToLower(s.Notes()), text)
	}}
}

// keyed make the condition for a value. One without a test comes with what they accept.
var keyed = map[string]func(want string) (c condition, accepts string){
	"program": running,
	"tool": func(want string) (condition, string) {
		return condition{test: func(s *subject) bool { return strings.HasPrefix(strings.ToLower(s.Tool), want) }}, ""
	},
	"harness": func(want string) (condition, string) {
		return condition{test: func(s *subject) bool { return strings.HasPrefix(s.Harness, want) }}, ""
	},
	"label": func(want string) (condition, string) {
		return map[string]condition{
			"allow":  {reviewed: true, test: func(s *subject) bool { return s.Label == labeling.Allow }},
			"refuse": {reviewed: true, test: func(s *subject) bool { return s.Label == labeling.Refuse }},
			"none":   {test: func(s *subject) bool { return !s.Touched() }},
		}[want], "allow, refuse or none"
	},
	"outcome": func(want string) (condition, string) {
		value, ok := map[string]rule.Truth{
			"allow":    rule.F,
			"ask":      rule.U,
			"escalate": rule.U,
			"flag":     rule.U,
			"refuse":   rule.T,
			"block":    rule.T,
		}[want]
		if !ok {
			return condition{}, "allow, ask or refuse"
		}
		return condition{judged: true, test: func(s *subject) bool { return s.value == value }}, ""
	},
	"is": func(want string) (condition, string) {
		return map[string]condition{
			"declined": {test: func(s *subject) bool { return s.Flags&store.Declined != 0 }},
			"inexact":  {test: func(s *subject) bool { return s.Flags&store.Inexact != 0 }},
			"noted":    {reviewed: true, test: func(s *subject) bool { return s.Notes() != "" }},
		}[want], "declined, inexact or noted"
	},
	"since": dated(func(at, day time.Time) bool { return !at.Before(day) }),
	"until": dated(func(at, day time.Time) bool { return at.Before(day.AddDate(0, 0, 1)) }),
}

// running looks for a program among the call's simple commands. Its name is looked for first,
// which spares parsing nearly every call.
func running(want string) (condition, string) {
	if want == "" {
		return condition{}, "a name such as git"
	}
	name := shell.ProgramName(want)
	inJSON := labeling.InJSON(name)
	return condition{texts: store.Texts{{name}}, test: func(s *subject) bool {
		return strings.Contains(s.arguments(), inJSON) && s.Runs(name)
	}}, ""
}

func dated(holds func(at, day time.Time) bool) func(string) (condition, string) {
	return func(want string) (condition, string) {
		day, err := time.ParseInLocation(time.DateOnly, want, time.Local)
		if err != nil {
			return condition{}, "a date such as 2026-01-31"
		}
		return condition{test: func(s *subject) bool { return s.LastAt != 0 && holds(s.LastSeen(), day) }}, ""
	}
}
