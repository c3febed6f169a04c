// Package sop reads and edits the Markdown files whose front matter holds rules. It is not public API.
package sop

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

// Dir is where a workspace keeps its SOPs.
const Dir = home.SOPsDir

// MaxTextBytes is how much of a SOP's body the model sees.
const MaxTextBytes = 4096

// File is one SOP.
type File struct {
	rule.Origin
	// Name is the path below Dir, with slashes.
	Name string
	// Front is the front matter's lines, untrimmed.
	Front []Line
	// Entries are its decide: lines, readable or not.
	Entries []Entry
	Tiers   Tiers
	// Shadow means that the SOP says mode: shadow.
	Shadow bool
	// Off means that it says intutic_enforced: false.
	Off bool
	// TextCut means that the model sees only the start of the body.
	TextCut bool
	// Garbled means that some bytes were not UTF-8.
	Garbled bool
}

// Line is a line of a file, numbered from 1.
type Line struct {
	Number int
	Text   string
}

// Entry is one decide: line. Either Rule or Problem is set.
type Entry struct {
	File    *File
	Line    int
	Rule    *rule.Rule
	Problem *rule.Error
}

// Path is the SOP's path in its workspace, with slashes.
func (f *File) Path() string { return path.Join(Dir, f.Name) }

// Place is the entry's file and line.
func (e Entry) Place() string { return fmt.Sprintf("%s:%d", e.File.Path(), e.Line) }

// split parts a SOP into its front matter's lines and its body.
func split(text string) (front []Line, body string) {
	trimmed := strings.TrimLeftFunc(text, canon.IsSpace)
	rest, opened := strings.CutPrefix(trimmed, "---")
	matter, body, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return nil, canon.Trim(text)
	}
	first := 1 + strings.Count(text[:len(text)-len(trimmed)], "\n")
	for i, line := range strings.Split(matter, "\n") {
		front = append(front, Line{first + i, line})
	}
	return front, canon.Trim(body)
}

// Parse reads the SOP that has this name below Dir.
func Parse(name, text string) *File {
	front, body := split(text)
	f := &File{Name: name, Front: front, TextCut: len(body) > MaxTextBytes}
	f.SOP, f.Text = "local:"+strings.ReplaceAll(name, "/", ":"), canon.CutBytes(body, MaxTextBytes)
	f.SOPTitle = "Local SOP: " + name
	for line := range strings.Lines(body) {
		if title, ok := strings.CutPrefix(line, "# "); ok {
			f.SOPTitle = title
			break
		}
	}
	f.SOPTitle = canon.OneLine(f.SOPTitle, 80)
	f.Shadow = firstWord(f.Unindented("mode")) == "shadow"
	f.Off = firstWord(f.Values("intutic_enforced")) == "false"
	f.Tiers = f.readTiers()

	var ids []string
	for _, line := range f.Values("decide") {
		entry := Entry{File: f, Line: line.Number}
		r, err := rule.Parse(line.Text, f.Origin)
		problem, bad := errors.AsType[*rule.Error](err)
		if !bad {
			problem = &rule.Error{ID: r.ID, Tools: r.Tools}
		}
		if problem.ID != "" && slices.Contains(ids, problem.ID) {
			problem.Message, bad = "decide: id "+problem.ID+" is used twice in this SOP", true
		}
		ids = append(ids, problem.ID)
		if bad {
			entry.Problem = problem
		} else {
			entry.Rule = r
		}
		f.Entries = append(f.Entries, entry)
	}
	return f
}

// Values returns what follows "key:" on each front-matter line that starts so, at any indentation.
func (f *File) Values(key string) []Line { return f.values(key, canon.Trim) }

// Unindented is Values for a key that counts only at the top level.
func (f *File) Unindented(key string) []Line {
	return f.values(key, func(s string) string { return s })
}

func (f *File) values(key string, prepare func(string) string) []Line {
	var found []Line
	for _, line := range f.Front {
		if value, ok := strings.CutPrefix(prepare(line.Text), key+":"); ok {
			found = append(found, Line{line.Number, canon.Trim(value)})
		}
	}
	return found
}

func firstWord(values []Line) string {
	if len(values) == 0 {
		return ""
	}
	return strings.ToLower(strings.Trim(values[0].Text, `"'`))
}
