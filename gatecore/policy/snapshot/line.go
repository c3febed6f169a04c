package snapshot

import (
	"regexp"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// The severities of a match. Any other blocks.
const (
	Block = "block"
	// Warn flags the call, and Shadow records that it would have been blocked. Both let it go on.
	Warn   = "warn"
	Shadow = "shadow"
)

// Line is a rule that a match decides.
type Line struct {
	ID       string
	Severity string
	Flags    string
	Subject  string
	Reason   string
	Source   string
	// Args is a further pattern for the arguments' JSON, in base64, or "".
	Args string
	// Damaged marks the stand-in for an enforcing record that does not decode.
	Damaged bool
}

// everyTool is the source that matches any tool name.
const everyTool = " [^ ]+ "

// toolLine refuses the tools, or all tools when there are none.
func toolLine(id, reason string, tools []string) Line {
	source := everyTool
	if len(tools) > 0 {
		names := slices.Compact(slices.Sorted(slices.Values(tools)))
		for i, name := range names {
			names[i] = regexp.QuoteMeta(strings.Join(strings.Fields(name), " "))
		}
		source = " (" + strings.Join(names, "|") + ") "
	}
	return Line{
		ID:       canon.OneLine(id, 300),
		Severity: Block,
		Flags:    "-",
		Subject:  "tool",
		Reason:   canon.OneLine(reason, 300),
		Source:   source,
	}
}

func (l Line) columns() []string {
	columns := []string{l.ID, l.Severity, l.Flags, l.Subject, l.Reason, l.Source}
	if l.Args != "" {
		columns = append(columns, l.Args)
	}
	return columns
}

func blocks(severity string) bool { return severity != Warn && severity != Shadow }

// Blocks reports whether a match refuses the call, rather than only being recorded.
func (l Line) Blocks() bool { return blocks(l.Severity) }

// MatchesTool reports whether the line is about tool names and matches this one.
func (l Line) MatchesTool(tool string) bool {
	if l.Subject != "tool" {
		return false
	}
	// A plain list of names needs no compiled pattern, which every hook would pay for.
	list := strings.TrimSuffix(strings.TrimPrefix(l.Source, " ("), ") ")
	if len(list) != len(l.Source)-4 || strings.ContainsAny(strings.ReplaceAll(list, `\.`, ""), `\.+*?()[]{}^$`) {
		return l.finds(padded(tool))
	}
	list, tool = strings.ReplaceAll(list, `\.`, "."), padded(tool)
	if strings.Contains(l.Flags, "i") {
		list, tool = strings.ToLower(list), strings.ToLower(tool)
	}
	for name := range strings.SplitSeq(list, "|") {
		if strings.Contains(tool, " "+name+" ") {
			return true
		}
	}
	return false
}

func padded(s string) string { return " " + strings.Join(strings.Fields(s), " ") + " " }

func (l Line) finds(text string) bool {
	source := l.Source
	if strings.Contains(l.Flags, "i") {
		source = "(?i)" + source
	}
	matched, _ := regexp.MatchString(source, text) // the format drops a pattern that does not compile
	return matched
}

// Matches reports whether a line that Snapshot.For returned fires on the call. We write lines
// about tools only; the other subjects are for a snapshot that Intutic 3.0 wrote.
func (l Line) Matches(c call.Call) bool {
	found := func(keys ...string) bool {
		args := c.Arguments()
		return slices.ContainsFunc(keys, func(key string) bool {
			text, ok := args.Text(key)
			return ok && l.finds(padded(text))
		})
	}
	runs := func() bool {
		script, ok := c.Shell()
		// Intutic 3.0 tests the argument named command of any tool.
		return ok && l.finds(padded(script)) || found("command")
	}
	matched := false
	switch l.Subject {
	case "tool":
		matched = true
	case "command":
		matched = runs()
	case "target":
		matched = found("path", "file_path")
	case "any":
		matched = runs() || found("path", "file_path")
	case "content":
		matched = l.finds(c.Input)
	case "phrase":
		phrases := strings.Split(l.Source, "|")
		for i, phrase := range phrases {
			phrases[i] = regexp.QuoteMeta(phrase)
		}
		l.Source = strings.Join(phrases, "|")
		matched = runs()
	}
	return matched && l.matchesArgs(c.Input)
}
