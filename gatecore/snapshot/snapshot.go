// Package snapshot compiles a workspace's SOPs into the one file that gates read, and reads it
// back. It is not public API.
package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/rule"
)

// Snapshot is the policy as read. Records stay encoded until a call needs them, so a call that
// no rule names costs next to nothing.
type Snapshot struct {
	// Root is the workspace that it was compiled from, or "".
	Root    string
	records [][]string
	lines   []Line
}

// ErrDamaged marks a snapshot that is there and cannot be trusted.
var ErrDamaged = errors.New("the policy snapshot is damaged")

// Read loads the snapshot at path. With no file there are no rules.
func Read(path string) (*Snapshot, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Snapshot{}, nil
	}
	var s *Snapshot
	if err == nil {
		s, err = Parse(string(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%s: %v)\nrun intutic gates install to write it again", ErrDamaged, path, err)
	}
	return s, nil
}

// Parse reads a snapshot's text and checks its digest.
func Parse(text string) (*Snapshot, error) {
	s := &Snapshot{}
	var body []string
	claimed := ""
	for line := range strings.SplitSeq(text, "\n") {
		if value, ok := strings.CutPrefix(line, "#digest "); ok {
			claimed = strings.TrimSpace(value)
		} else if value, ok := strings.CutPrefix(line, "#root "); ok {
			s.Root, _ = strconv.Unquote(value)
		}
		if line == "" || line[0] == '#' {
			continue
		}
		body = append(body, line)
		switch c := strings.Split(line, "\t"); {
		case c[0] == "@decide" && len(c) == 5:
			s.records = append(s.records, c)
		case len(c) >= 6 && c[5] != "":
			s.lines = append(s.lines, Line{c[0], c[1], c[2], c[3], c[4], c[5]})
		}
	}
	if claimed != digest(body) {
		return nil, errors.New("its digest does not match its lines")
	}
	return s, nil
}

func digest(body []string) string { return canon.SHA256(strings.Join(body, "\n"))[:32] }

// Enforces reports whether anything in the snapshot can refuse a call. An enforcing record
// always has a blocking line beside it.
func (s *Snapshot) Enforces() bool { return slices.ContainsFunc(s.lines, Line.Blocks) }

// Records decodes every record that can be.
func (s *Snapshot) Records() []Record {
	var records []Record
	for _, columns := range s.records {
		if r, err := decodeRecord(columns); err == nil {
			records = append(records, r)
		}
	}
	return records
}

// For returns the records and rule lines that name a tool. A record's fallback line is left out
// only when the record decodes, so damage to an enforcing one refuses its tools.
func (s *Snapshot) For(tool string) (records []Record, lines []Line) {
	for _, l := range s.lines {
		if l.MatchesTool(tool) {
			lines = append(lines, l)
		}
	}
	for _, columns := range s.records {
		if !slices.Contains(strings.Split(columns[3], ","), tool) {
			continue
		}
		if r, err := decodeRecord(columns); err == nil {
			records = append(records, r)
			lines = slices.DeleteFunc(lines, func(l Line) bool { return l.ID == columns[1] })
		}
	}
	return records, lines
}

// Policy is a compiled workspace.
type Policy struct {
	Root    string
	Records []Record
	Lines   []Line
}

// Enforcing counts the records that are stamped enforce.
func (p Policy) Enforcing() int {
	return len(slices.DeleteFunc(slices.Clone(p.Records), func(r Record) bool { return r.Rollout != rule.Enforce }))
}

// Encode writes the snapshot's text.
func (p Policy) Encode(now time.Time) string {
	var body []string
	if len(p.Records)+len(p.Lines) > 0 {
		body = append(body, "@format\t2")
	}
	for _, r := range p.Records {
		body = append(body, strings.Join(r.columns(), "\t"))
	}
	for _, l := range p.Lines {
		body = append(body, strings.Join(l.columns(), "\t"))
	}
	head := []string{
		"# Compiled by intutic from .intutic/sops. Gates refuse every call if it is edited.",
		"#digest " + digest(body), "#workspace ", "#generated " + canon.Time(now), "#source local", "#root " + strconv.Quote(p.Root),
	}
	return strings.Join(append(head, body...), "\n") + "\n"
}
