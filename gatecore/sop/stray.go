package sop

import (
	"path"
	"slices"
	"strings"

	"example.com/intutic/gatecore/canon"
)

// Stray is a rule that would vanish without a word, and why.
type Stray struct {
	File string
	Line int
	Note string
}

// whySkipped says why gates do not load a file, or returns "".
func whySkipped(name string, depth int) string {
	switch {
	case depth > 1:
		return "SOPs are read at most one folder below " + Dir + "; move the file up"
	case path.Ext(name) != ".md":
		return "a SOP's name must end in lower-case .md; rename the file"
	case depth == 0 && strings.HasPrefix(name, "guardrail-"):
		return "files named guardrail-* are skipped; rename the file"
	}
	return ""
}

// strays finds the lines of a file that look like rules and are not loaded as such.
func strays(f *File, text, skipped string) []Stray {
	var found []Stray
	quoted := false
	for i, line := range strings.Split(text, "\n") {
		line, number := canon.Trim(line), i+1
		if strings.HasPrefix(line, "```") {
			quoted = !quoted
		}
		key, value, _ := strings.Cut(line, ":")
		if quoted || !strings.EqualFold(strings.Trim(key, "- "), "decide") || !strings.HasPrefix(canon.Trim(value), "{") {
			continue
		}
		why := skipped
		switch {
		case why != "":
		case slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Line == number }):
			continue
		case f.Front == nil:
			why = "the file has no front matter; put a line of --- before the rule, at the very top, and another after it"
		case number > f.Front[len(f.Front)-1].Number:
			why = "it stands below the front matter; move it between the two lines of ---"
		default:
			why = "the line must start with exactly decide:"
		}
		found = append(found, Stray{f.Path(), number, "this rule is not loaded: " + why})
	}
	return found
}
