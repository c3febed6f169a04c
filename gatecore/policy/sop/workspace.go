package sop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
)

// Workspace is the SOPs of one project, in snapshot order.
type Workspace struct {
	Root  string
	Files []*File
	// Strays are lines that look like rules and that no gate will run.
	Strays []Stray
}

// Load reads root's SOPs: the files in Dir, then those one folder down, each by name. A SOP that
// cannot be read is an error, since leaving it out would drop its rules unnoticed.
func Load(root string) (*Workspace, error) {
	w := &Workspace{Root: root}
	if err := w.loadFolder("", 0); err != nil && !errors.Is(err, errNoFolder) {
		return nil, advice.Errorf("cannot read the SOPs: %w", err).
			Next("make it readable, or move it out of %s", Dir)
	}
	return w, nil
}

var errNoFolder = errors.New("no SOP folder")

// strayDepth is how far down to look for misplaced rules; it also ends a loop of links.
const strayDepth = 4

func (w *Workspace) loadFolder(folder string, depth int) error {
	entries, err := os.ReadDir(w.Abs(folder))
	switch {
	case err != nil && depth > 0:
		w.Strays = append(w.Strays,
			Stray{path.Join(Dir, folder), 1,
				"this folder cannot be read, so its rules are not loaded; make it readable"})
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return errNoFolder
	case err != nil:
		return err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return canon.CompareUTF16(a.Name(), b.Name()) })
	var folders []string
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, err := os.Stat(w.Abs(name))
		switch {
		case err != nil && strings.HasPrefix(entry.Name(), "."): // an editor's lock, as a dangling link
		case err == nil && info.IsDir():
			if !strings.HasPrefix(entry.Name(), ".") && depth < strayDepth {
				folders = append(folders, name)
			}
		case mayHoldRules(name):
			if err := w.loadFile(name, depth); err != nil {
				return err
			}
		}
	}
	for _, name := range folders {
		if err := w.loadFolder(name, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) loadFile(name string, depth int) error {
	data, err := home.ReadText(w.Abs(name))
	if err != nil {
		return err
	}
	text := strings.ToValidUTF8(string(data), "\ufffd")
	f := Parse(name, text)
	f.Garbled = text != string(data)
	skipped := whySkipped(f, depth)
	w.Strays = append(w.Strays, strays(f, text, skipped)...)
	if skipped == "" {
		w.Files = append(w.Files, f)
	}
	return nil
}

// Abs is the full path of a name below Dir.
func (w *Workspace) Abs(name string) string {
	return filepath.Join(w.Root, filepath.FromSlash(Dir), filepath.FromSlash(name))
}

// Rules lists the readable decide: lines.
func (w *Workspace) Rules() []Entry { return w.entries(func(e Entry) bool { return e.Rule != nil }) }

// Problems lists the decide: lines that do not read.
func (w *Workspace) Problems() []Entry { return w.entries(func(e Entry) bool { return e.Rule == nil }) }

func (w *Workspace) entries(keep func(Entry) bool) []Entry {
	var found []Entry
	for _, f := range w.Files {
		for _, e := range f.Entries {
			if keep(e) {
				found = append(found, e)
			}
		}
	}
	return found
}

// Find resolves what a person typed: a ref, else an id, else a file with or without #id.
func (w *Workspace) Find(name string) (Entry, error) {
	file, id, hasID := strings.Cut(filepath.ToSlash(name), "#")
	for _, matches := range []func(Entry) bool{
		func(e Entry) bool { return e.Rule.Ref() == name },
		func(e Entry) bool { return e.Rule.ID == name },
		func(e Entry) bool {
			full := "/" + filepath.ToSlash(w.Abs(e.File.Name))
			return (!hasID || e.Rule.ID == id) && strings.HasSuffix(full, "/"+strings.TrimPrefix(path.Clean(file), "/"))
		},
	} {
		found := w.entries(func(e Entry) bool { return e.Rule != nil && matches(e) })
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return Entry{}, advice.Errorf("%s names %d rules", name, len(found)).
				Next("use one of: %s", refs(found))
		}
	}
	problems := w.Problems()
	for _, e := range problems {
		if e.Problem.ID == name {
			return Entry{}, advice.Errorf("%s: %s", e.Place(), e.Problem.Message).
				Next("correct the line, then run intutic decide lint")
		}
	}
	next := "run intutic init, or pass --workspace <dir>"
	if rules := w.Rules(); len(problems) > 0 {
		next = problems[0].Place() + " does not read: run intutic decide lint"
	} else if len(w.Strays) > 0 {
		next = fmt.Sprintf("%s:%d: %s", w.Strays[0].File, w.Strays[0].Line, w.Strays[0].Note)
	} else if len(rules) > 0 {
		next = "the rules are: " + refs(rules)
	}
	return Entry{}, advice.Errorf("no rule %s in %s", name, w.Abs("")).Next("%s", next)
}

func refs(entries []Entry) string {
	var names []string
	for _, e := range entries {
		names = append(names, e.Rule.Ref())
	}
	return strings.Join(names, ", ")
}
