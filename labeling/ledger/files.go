package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/labeling/lineage"
)

// A machine has two files, named after it. Only the first holds any text of a call.
const (
	labelsFile   = ".labels.jsonl"
	evidenceFile = ".evidence.jsonl"
)

// file is one of them, read whole.
type file struct {
	name, path string
	text       []byte
	// known is how much of the text earlier syncs took in.
	known int
	// changed means that it does not start as it did then.
	changed bool
}

// whole leaves out a last line that may still be being written.
func (f *file) whole() []byte { return f.text[:bytes.LastIndexByte(f.text, '\n')+1] }

// eachLine goes through the lines from an offset, with their numbers in the file.
func (f *file) eachLine(from int, each func(home.Line) error) error {
	before := bytes.Count(f.text[:from], []byte("\n"))
	return home.EachLine(bytes.NewReader(f.text[from:]), func(line home.Line) error {
		line.Number += before
		line.End += int64(from)
		return each(line)
	})
}

func (s *syncing) openFiles() error {
	entries, err := os.ReadDir(s.Ledger.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return advice.Errorf("the ledger cannot be read: %w", err).Next("name a folder, or one that can be created")
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(s.Ledger.Dir, name)
		switch {
		case filepath.Ext(name) != ".jsonl":
		case !entry.Type().IsRegular():
			s.skip(path, 0, advice.Errorf("this is a link or a folder").Next("a ledger has only plain files"))
		case !strings.HasSuffix(name, labelsFile) && !strings.HasSuffix(name, evidenceFile):
			s.skip(path, 0, advice.Errorf("this is not one of a ledger's files").
				Next("if it is a labels file, move it out and read it with intutic labels import"))
		default:
			if err := s.open(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *syncing) open(name string) (err error) {
	f := &file{name: name, path: filepath.Join(s.Ledger.Dir, name)}
	f.text, err = os.ReadFile(f.path)
	if err != nil {
		return advice.About(err).Next("make the file readable, and sync again")
	}
	read := s.place.Read[name]
	f.changed = !read.starts(f.text)
	if !f.changed {
		f.known = read.Size
	}
	s.files = append(s.files, f)
	return nil
}

func (s *syncing) filesOf(kind string) []*file {
	return slices.DeleteFunc(slices.Clone(s.files), func(f *file) bool { return !strings.HasSuffix(f.name, kind) })
}

// own is this machine's file of a kind, which may not exist yet.
func (s *syncing) own(kind string) *file {
	name := string(s.machine) + kind
	for _, f := range s.files {
		if f.name == name {
			return f
		}
	}
	f := &file{name: name, path: filepath.Join(s.Ledger.Dir, name), changed: s.place.Read[name].Size > 0}
	s.files = append(s.files, f)
	return f
}

// add appends lines to one of this machine's files, and has them on the disk before it returns.
func (s *syncing) add(f *file, lines []byte) error {
	if err := s.create(); err != nil || len(lines) == 0 {
		return err
	}
	if len(f.whole()) < len(f.text) {
		lines = append([]byte("\n"), lines...)
	}
	if info, err := os.Lstat(f.path); err == nil && !info.Mode().IsRegular() {
		return advice.Errorf("%s is a link or a folder, so nothing was written to it", f.path).Next("remove it")
	}
	out, err := os.OpenFile(f.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return unwritable(err)
	}
	_, err = out.Write(lines)
	f.text = append(f.text, lines...)
	return unwritable(errors.Join(err, out.Sync(), out.Close()))
}

// create makes the folder. One machine's file can still differ between two branches, and git must then keep both.
func (s *syncing) create() error {
	if err := os.MkdirAll(s.Ledger.Dir, 0o755); err != nil {
		return unwritable(err)
	}
	return unwritable(lineage.MergeByUnion(s.Ledger.Dir, "/*.jsonl"))
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return advice.Errorf("the ledger cannot be written: %w", err).
		Next("make its folder writable or free some space, and sync again; the store has lost nothing")
}
