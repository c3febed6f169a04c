// Package callview draws a tool call so that it can be read at a glance. A call's text is
// hostile: all of it is escaped, and no argument is left out unannounced. It is not public API.
package callview

import (
	"slices"
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/call"
)

// Lines shows the whole of a call's arguments, in lines of exactly width cells.
func Lines(c call.Call, width int) []string { return newPage(width, false).call(c) }

// Folded is Lines with long text and deep or long containers replaced by a count of what they hold.
func Folded(c call.Call, width int) []string {
	return remembered(c, "folded", width, func() []string { return newPage(width, true).call(c) })
}

// Value shows the whole of a JSON value, such as a tool's result. A string is shown as its text.
func Value(text string, width int) []string {
	p := newPage(width, false)
	value, err := canon.Parse([]byte(text))
	if inner, ok := value.(string); ok {
		p.block(plainRows(inner, span{}, &theme.Text))
	} else if err != nil {
		p.block(plainRows(text, span{}, &theme.Text))
	} else {
		p.block(jsonRows(value, false))
	}
	return p.lines
}

// The harnesses' names for the same arguments.
var (
	pathKeys    = []string{"file_path", "filePath", "path", "notebook_path"}
	oldKeys     = []string{"old_string", "oldString", "old_str"}
	newKeys     = []string{"new_string", "newString", "new_str"}
	contentKeys = []string{"content", "contents", "file_text"}
	patchKeys   = []string{"command", "input", "patch", "patchText"}
	subjectKeys = []string{"pattern", "url", "query"}
)

// take removes the first of the keys that holds a string.
func take(args canon.Object, keys ...string) (text string, rest canon.Object, ok bool) {
	for _, key := range keys {
		if text, ok := args.Text(key); ok {
			return text, without(args, key), true
		}
	}
	return "", args, false
}

func without(args canon.Object, key string) canon.Object {
	return slices.DeleteFunc(slices.Clone(args), func(m canon.Member) bool { return m.Key == key })
}

func (p *page) call(c call.Call) []string {
	value, err := canon.Parse([]byte(c.Input))
	if err != nil { // a log may hold arguments that were cut short
		p.block(plainRows(c.Input, span{}, &theme.Text))
		return p.lines
	}
	if patch, ok := value.(string); ok && c.Tool == "apply_patch" {
		p.block(patchRows(patch))
		return p.lines
	}
	args, _ := value.(canon.Object)
	rest, ok := p.subject(c, args)
	switch {
	case !ok:
		p.block(jsonRows(value, p.fold))
	case len(rest) > 0:
		p.gap()
		p.block(asideRows(rest, p.fold))
	}
	return p.lines
}

// subject draws the patch, command or edit that a call is about, and returns its other arguments.
func (p *page) subject(c call.Call, args canon.Object) (rest canon.Object, ok bool) {
	if patch, rest, ok := take(args, patchKeys...); ok && c.Tool == "apply_patch" {
		p.block(patchRows(patch))
		return rest, true
	}
	if script, ok := c.Shell(); ok {
		p.block(shellRows(script))
		return without(args, c.ShellArgument()), true
	}
	path, rest, ok := take(args, pathKeys...)
	if !ok {
		return args, false
	}
	changes, rest, ok := p.changes(rest)
	if ok {
		p.add(pathRow("", path))
		p.block(changes)
	}
	return rest, ok
}

// changes reads what a call does to a file: one replacement, a list of them, or new content.
func (p *page) changes(args canon.Object) (rows []row, rest canon.Object, ok bool) {
	if rows, rest, ok := p.replacement(args); ok {
		return rows, rest, true
	}
	if content, rest, ok := take(args, contentKeys...); ok {
		return diffRows("", content, false), rest, true
	}
	edits, _ := args.Get("edits")
	list, _ := edits.([]any)
	for i, edit := range list {
		object, _ := edit.(canon.Object)
		changed, others, ok := p.replacement(object)
		if !ok {
			return nil, args, false
		}
		if i > 0 {
			rows = append(rows, row{})
		}
		rows = append(append(rows, changed...), asideRows(others, p.fold)...)
	}
	return rows, without(args, "edits"), len(list) > 0
}

func (p *page) replacement(args canon.Object) (rows []row, rest canon.Object, ok bool) {
	before, rest, hasOld := take(args, oldKeys...)
	after, rest, hasNew := take(rest, newKeys...)
	if !hasOld || !hasNew {
		return nil, args, false
	}
	return diffRows(before, after, p.fold), rest, true
}

func pathRow(verb, path string) row {
	return row{span{"±", &theme.Faint}, []span{{verb, &theme.Keyword}, {path, &theme.Path}}}
}

func plainRows(text string, sign span, r role) (rows []row) {
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, row{sign, []span{{line, r}}})
	}
	return rows
}

// summarySize is more characters than a list row shows on the widest screen.
const summarySize = 300

// Summary is one plain, escaped line: a shell call's command, or else the tool and its subject.
func Summary(c call.Call) string {
	return remembered(c, "summary", 0, func() []string {
		text := summary(c)
		if head := canon.CutRunes(text, summarySize); len(head) < len(text) {
			text = head + "…"
		}
		return []string{safetext.Line(text)}
	})[0]
}

func summary(c call.Call) string {
	args := c.Arguments()
	if patch, _, ok := take(args, patchKeys...); ok && c.Tool == "apply_patch" {
		words := []string{c.Tool}
		for line := range strings.SplitSeq(patch, "\n") {
			if _, path, ok := patchFile(line); ok {
				words = append(words, path)
			}
		}
		return strings.Join(words, " ")
	}
	if command, ok := c.Shell(); ok && strings.TrimSpace(command) != "" {
		// Runs of spaces could push the rest of a command out of the row.
		return strings.Join(strings.FieldsFunc(strings.Trim(command, " \n"), func(r rune) bool { return r == ' ' }),
			" ")
	}
	words := []string{c.Tool}
	for _, keys := range [][]string{subjectKeys, pathKeys} {
		if text, _, ok := take(args, keys...); ok {
			words = append(words, text)
		}
	}
	if len(words) == 1 && c.Input != "{}" {
		words = append(words, c.Input)
	}
	return strings.Join(words, " ")
}
