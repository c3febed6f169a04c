package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/intutic/gatecore/home"
)

// root is a harness's settings folder: the variable's value, else dir in the user's home.
type root struct{ variable, dir string }

func (r root) path() (string, error) {
	if dir := os.Getenv(r.variable); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, r.dir), err
}

// file is one that installing touches, by its path under the root.
type file struct {
	name string
	format
}

// format knows one kind of file.
type format interface {
	// with gives the file with these hooks of ours and no other. Nil means no file.
	with(d document, hooks []Hook) ([]byte, error)
	// hooks lists those of ours that the file holds.
	hooks(d document) ([]Hook, error)
}

// document is one of a harness's files as it is now.
type document struct {
	Harness
	format
	path string
	// raw is nil when there is no file; text is raw, decoded.
	raw, text []byte
}

func (h Harness) documents() ([]document, error) {
	dir, err := h.root.path()
	if err != nil {
		return nil, err
	}
	var docs []document
	for _, f := range h.files {
		d := document{Harness: h, format: f.format, path: filepath.Join(dir, f.name)}
		if d.raw, err = os.ReadFile(d.path); err == nil {
			d.text, err = io.ReadAll(home.Text(bytes.NewReader(d.raw)))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w\nmake the file readable, and try again", err)
		}
		docs = append(docs, d)
	}
	return docs, nil
}

// blame says which file an error is about.
func (d document) blame(err error) error {
	return fmt.Errorf("%s: %w\nthe file was left alone; correct it and try again", d.path, err)
}

// Options shape an installation. The zero value hooks this program in before each call.
type Options struct {
	// Phases are wanted besides Pre. Those that the harness has no event for are left out.
	Phases []Phase
	// Args go at the end of every hook's command line.
	Args []string
	// Binary stands in for this program.
	Binary string
	DryRun bool
}

// Change is a file that was, or in a dry run would be, touched.
type Change struct {
	Path string `json:"path"`
	// Action is created, updated or removed.
	Action string `json:"action"`
}

// Install makes the harness run exactly the hooks that o describes, and keeps all else in its
// settings. It changes nothing when they are already there, or when a file does not parse.
func (h Harness) Install(at home.Home, o Options) ([]Change, error) {
	hooks, err := h.wanted(at, o)
	if err != nil {
		return nil, err
	}
	return h.rewrite(at, hooks, o.DryRun)
}

// Uninstall takes our hooks out. A file that nobody has edited since gets its old bytes back.
func (h Harness) Uninstall(at home.Home, dryRun bool) ([]Change, error) {
	return h.rewrite(at, nil, dryRun)
}

func (h Harness) wanted(at home.Home, o Options) (hooks []Hook, err error) {
	if o.Binary == "" {
		if o.Binary, err = ownPath(); err != nil {
			return nil, err
		}
	}
	if !at.IsDefault() {
		o.Args = append([]string{"--home", at.Dir}, o.Args...)
	}
	for _, phase := range phases {
		if phase != Pre && !slices.Contains(o.Phases, phase) {
			continue
		}
		for _, event := range h.events.in(phase) {
			k, err := newHook(event, append([]string{o.Binary, "hook", "--harness", h.ID, event}, o.Args...))
			if err != nil {
				return nil, fmt.Errorf("the hook's command line cannot be written: %w\nuse paths without control characters", err)
			}
			hooks = append(hooks, k)
		}
	}
	return hooks, nil
}

// rewrite works out every file before it writes any.
func (h Harness) rewrite(at home.Home, hooks []Hook, dryRun bool) ([]Change, error) {
	docs, err := h.documents()
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	var edits []edit
	for _, d := range docs {
		after, err := d.with(d, hooks)
		if err != nil {
			return nil, d.blame(err)
		}
		if bytes.Equal(after, d.text) {
			continue
		}
		e := edit{document: d, after: after}
		if hooks == nil {
			e.restoreOriginal(at)
		} else {
			e.keepOriginal(at)
		}
		edits, changes = append(edits, e), append(changes, Change{d.path, e.action()})
	}
	if dryRun {
		return changes, nil
	}
	for _, e := range edits {
		if err := e.apply(); err != nil {
			return nil, fmt.Errorf("%w\nmake %s writable, and run this again", err, e.path)
		}
	}
	return changes, nil
}
