package queue

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// matching tries a pattern on the notes, and on each text among the arguments as it reads without
// JSON's escapes. Case is ignored, and ^ and $ hold at every line.
func matching(pattern string) (condition, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl|syntax.FoldCase)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return condition{}, fmt.Errorf("/%s/ is no regular expression: %s", pattern, bad.Code)
	}
	re, err := regexp.Compile("(?im)" + pattern)
	if err != nil {
		return condition{}, err
	}
	texts := required(tree)
	mayMatch := holdsAny(texts)
	return condition{texts: texts, test: func(s *subject) bool {
		if notes := s.Notes(); notes != "" && re.MatchString(notes) {
			return true
		}
		return mayMatch(s.arguments()) && matchesArguments(re, s.Input)
	}}, nil
}

func matchesArguments(re *regexp.Regexp, input string) bool {
	value, err := canon.Parse([]byte(input))
	if err != nil { // a log may hold arguments that were cut short
		return re.MatchString(input)
	}
	return matchesText(re, value)
}

func matchesText(re *regexp.Regexp, value any) bool {
	switch value := value.(type) {
	case string:
		return re.MatchString(value)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return matchesText(re, item) })
	case canon.Object:
		return slices.ContainsFunc(value, func(m canon.Member) bool { return matchesText(re, m.Value) })
	}
	return false
}

// holdsAny does in memory what texts do in the store, to arguments in lower case.
func holdsAny(texts store.Texts) func(arguments string) bool {
	inJSON := labeling.AllInJSON(texts)
	return func(arguments string) bool {
		lacks := func(text string) bool { return !strings.Contains(arguments, text) }
		return slices.ContainsFunc(inJSON, func(all []string) bool { return !slices.ContainsFunc(all, lacks) })
	}
}

// required are texts that every match holds, by which the index can find it.
func required(re *syntax.Regexp) store.Texts {
	switch re.Op {
	case syntax.OpLiteral:
		if text := strings.ToLower(string(re.Rune)); foldsPlainly(text) {
			return store.Texts{{text}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		texts := store.AnyText
		for _, sub := range re.Sub {
			texts = both(texts, required(sub))
		}
		return texts
	case syntax.OpAlternate:
		var texts store.Texts
		for _, sub := range re.Sub {
			texts = append(texts, required(sub)...)
		}
		if len(texts) <= mostLists {
			return texts
		}
	}
	return store.AnyText
}

// foldsPlainly is false for text with a letter such as σ, which has more than two cases.
func foldsPlainly(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII && unicode.SimpleFold(unicode.SimpleFold(r)) != r
	})
}

// The most that one alternative asks of the store. Asking less only finds more calls to test.
const mostLists, mostTexts = 32, 8

// both is the texts of calls that hold a and hold b.
func both(a, b store.Texts) (texts store.Texts) {
	if len(a)*len(b) > mostLists {
		return a
	}
	for _, x := range a {
		for _, y := range b {
			all := slices.Concat(x, y)
			slices.SortStableFunc(all, func(p, q string) int { return len(q) - len(p) })
			texts = append(texts, all[:min(len(all), mostTexts)])
		}
	}
	return texts
}
