package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// check holds the fields against each other, once each has the right shape.
func (r *Rule) check(when string) error {
	_, hasContext := r.Source.Get("context")
	switch {
	case (r.On == OnToolCall) != (r.Tools != nil):
		return errors.New("tools is required for on: tool_call and not allowed for on: response")
	case hasContext && r.On != OnToolCall:
		return errors.New("context applies to on: tool_call only")
	case len(r.Questions) < 1 || len(r.Questions) > 8:
		return errors.New("a rule asks 1 to 8 questions")
	case !r.Band.Valid():
		return errors.New("band: no_below must be below yes_at")
	}
	for i, q := range r.Questions {
		if q.Band == (Band{}) {
			r.Questions[i].Band = r.Band
		} else if !q.Band.Valid() {
			return fmt.Errorf("%s: no_below must be below yes_at", q.Name)
		}
	}
	var err error
	r.When, err = ParseWhen(when)
	if err == nil {
		err = r.bind()
	}
	if err != nil {
		return fmt.Errorf("when: %w", err)
	}
	atoms := r.When.Atoms()
	for _, q := range r.Questions {
		if !slices.ContainsFunc(atoms, func(a *Expr) bool { return a.Question == q.Name }) {
			return fmt.Errorf("question %s is never used in when", q.Name)
		}
	}
	for _, q := range r.Questions {
		if asksApproval(q.Ask) {
			return fmt.Errorf("%s asks about approval; approval comes from the harness ask or the review queue, "+
				"never from a question", q.Name)
		}
	}
	return nil
}

// bind points each atom of when at its question and option.
func (r *Rule) bind() error {
	for _, a := range r.When.Atoms() {
		a.question = r.Index(a.Question)
		if a.question < 0 {
			return fmt.Errorf("unknown question %s", a.Question)
		}
		q := r.Questions[a.question]
		a.option = slices.Index(q.Options, a.Option)
		switch {
		case a.Option == "" && q.IsChoice():
			return fmt.Errorf("%s is not a yes_no question", q.Name)
		case a.Option != "" && !q.IsChoice():
			return fmt.Errorf("%s is not a choice question", q.Name)
		case a.Option != "" && a.option < 0:
			return fmt.Errorf("unknown option %s for %s", a.Option, q.Name)
		}
	}
	return nil
}

// Names are checked by character set, since compiling a pattern would cost every hook's start-up.
const (
	lower     = "abcdefghijklmnopqrstuvwxyz"
	upper     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameChars = lower + "0123456789_"
	wordChars = upper + nameChars
)

func spelled(s, first, rest string, most int) bool {
	return s != "" && len(s) <= most && strings.Contains(first, s[:1]) && strings.Trim(s, rest) == ""
}

func isRuleID(s string) bool   { return spelled(s, lower, nameChars+"-", 48) }
func isName(s string) bool     { return spelled(s, lower, nameChars, 32) }
func isToolName(s string) bool { return spelled(s, lower+upper, wordChars+".:-", 64) }

// asksApproval finds wording about approval, which text in a call could always claim.
func asksApproval(ask string) bool {
	// Fold ASCII only, and reduce all that separates words to one mark, but for space and hyphen.
	folded := strings.Map(func(r rune) rune {
		switch {
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		case r == ' ' || r == '-':
			return ' '
		case strings.ContainsRune(nameChars, r):
			return r
		}
		return '.'
	}, ask)
	words := " " + strings.ReplaceAll(folded, ".", " . ") + " "
	return slices.ContainsFunc([]string{
		" approv", " preapprov", " authoris", " authoriz", " consent", " permit", " permission", " sign off ",
		" signed off ",
	}, func(banned string) bool { return strings.Contains(words, banned) })
}
