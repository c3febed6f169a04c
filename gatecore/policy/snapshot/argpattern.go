package snapshot

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// The parts of an argument pattern that is made of literals.
const (
	required = `(?=[\s\S]*`
	excluded = `(?![\s\S]*`
)

// argPattern is the JavaScript pattern by which the format says "all of these, none of those".
func argPattern(contains, notContains []string) string {
	var pattern []byte
	if len(notContains) > 0 {
		pattern = append(pattern, '^')
	}
	for i, literals := range [][]string{contains, notContains} {
		for _, literal := range slices.Sorted(slices.Values(literals)) {
			pattern = append(pattern, []string{required, excluded}[i]...)
			for _, c := range []byte(literal) {
				if !isPlain(c) {
					pattern = append(pattern, '\\')
				}
				pattern = append(pattern, c)
			}
			pattern = append(pattern, ')')
		}
	}
	return base64.StdEncoding.EncodeToString(pattern)
}

func isPlain(c byte) bool {
	return c >= 0x80 || c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// matchesArgs reads argPattern's shape back into literals, since Go's patterns cannot look ahead.
// A pattern that cannot be read leaves the line to fire on its subject alone.
func (l Line) matchesArgs(input string) bool {
	pattern, err := base64.StdEncoding.DecodeString(l.Args)
	if err != nil {
		return true
	}
	holds := true
	for rest := strings.TrimPrefix(string(pattern), "^"); rest != ""; {
		wanted := strings.HasPrefix(rest, required)
		if !wanted && !strings.HasPrefix(rest, excluded) {
			matched, err := regexp.MatchString(string(pattern), input)
			return matched || err != nil
		}
		var literal []byte
		for rest = rest[len(required):]; !strings.HasPrefix(rest, ")"); rest = rest[1:] {
			if len(rest) > 1 && rest[0] == '\\' && !isPlain(rest[1]) {
				rest = rest[1:]
			} else if rest == "" || !isPlain(rest[0]) {
				return true
			}
			literal = append(literal, rest[0])
		}
		holds, rest = holds && strings.Contains(input, string(literal)) == wanted, rest[1:]
	}
	return holds
}
