package harness

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
)

// edit is a change to one file.
//
// Taking hooks out cannot tell an empty "hooks" that the user wrote from one that we left, nor
// bring back a byte-order mark. Only where it would miss like that, the original is kept in the
// home, under a name made from what taking them out gives. After a later edit by the user that
// name no longer matches, so the copy can never undo their work.
type edit struct {
	document
	// after is nil to remove the file.
	after []byte
	// original is the copy's path, and keep says whether it should exist afterwards.
	original string
	keep     bool
}

func originalPath(at home.Home, path string, without []byte) string {
	return filepath.Join(at.Dir, "hooks", "originals", canon.SHA256(path+"\x00"+string(without)))
}

func (e *edit) keepOriginal(at home.Home) {
	if without, err := e.with(e.document, nil); err != nil || !bytes.Equal(without, e.text) {
		return // it has our hooks already
	}
	installed := e.document
	installed.text = e.after
	if without, err := e.with(installed, nil); err == nil {
		e.original = originalPath(at, e.path, without)
		e.keep = e.raw != nil && (without == nil || !bytes.Equal(without, e.raw))
	}
}

func (e *edit) restoreOriginal(at home.Home) {
	e.original = originalPath(at, e.path, e.after)
	if original, err := os.ReadFile(e.original); err == nil {
		e.after = original
	}
}

func (e edit) action() string {
	switch {
	case e.after == nil:
		return "removed"
	case e.raw == nil:
		return "created"
	}
	return "updated"
}

func (e edit) apply() error {
	if e.keep {
		if err := home.WriteFile(e.original, e.raw, 0o600); err != nil {
			return err
		}
	}
	if err := e.write(); err != nil {
		return err
	}
	if !e.keep && e.original != "" {
		_ = os.Remove(e.original) // usually there is none
	}
	return nil
}

func (e edit) write() error {
	if e.after != nil {
		mode := fs.FileMode(0o600)
		if _, runs := e.format.(script); runs {
			mode = 0o700
		}
		return home.WriteFile(e.path, e.after, mode)
	}
	if err := os.Remove(e.path); err != nil {
		return advice.About(err).Next("make its folder writable, then try again")
	}
	// A harness may take an empty folder of ours for a broken plugin. Remove spares a full one.
	dir := filepath.Dir(e.path)
	if filepath.Base(filepath.Dir(dir)) == "intutic" && filepath.Base(dir) == "hooks" {
		_ = os.Remove(dir)
		dir = filepath.Dir(dir)
	}
	if filepath.Base(dir) == "intutic" {
		_ = os.Remove(dir)
	}
	return nil
}
