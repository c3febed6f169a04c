package snapshot

import (
	"regexp"
	"slices"
	"strings"
)

// Line is a rule that a match decides.
type Line struct {
	ID       string
	Severity string
	Flags    string
	Subject  string
	Reason   string
	Source   string
}

// everyTool is the source that matches any tool name.
const everyTool = " [^ ]+ "

// toolLine refuses the tools, or all tools when there are none.
func toolLine(id, reason string, tools []string) Line {
	source := everyTool
	if len(tools) > 0 {
		names := slices.Compact(slices.Sorted(slices.Values(tools)))
		for i, name := range names {
			names[i] = regexp.QuoteMeta(name)
		}
		source = " (" + strings.Join(names, "|") + ") "
	}
	return Line{id, "block", "-", "tool", reason, source}
}

func (l Line) columns() []string {
	return []string{l.ID, l.Severity, l.Flags, l.Subject, l.Reason, l.Source}
}

// Blocks reports whether a match refuses the call, rather than only being recorded.
func (l Line) Blocks() bool { return l.Severity != "warn" && l.Severity != "shadow" }

// MatchesTool reports whether the line is about tool names and matches this one.
func (l Line) MatchesTool(tool string) bool {
	if l.Subject != "tool" {
		return false
	}
	padded := " " + strings.Join(strings.Fields(tool), " ") + " "
	// A plain list of names needs no compiled pattern, which every hook would pay for.
	list := strings.TrimSuffix(strings.TrimPrefix(l.Source, " ("), ") ")
	if bare := strings.ReplaceAll(list, "|", ""); len(list) == len(l.Source)-4 && l.Flags == "-" && regexp.QuoteMeta(bare) == bare {
		return slices.ContainsFunc(strings.Split(list, "|"), func(name string) bool { return strings.Contains(padded, " "+name+" ") })
	}
	source := l.Source
	if strings.Contains(l.Flags, "i") {
		source = "(?i)" + source
	}
	matched, _ := regexp.MatchString(source, padded) // the format drops a pattern that does not compile
	return matched
}
