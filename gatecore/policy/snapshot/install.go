package snapshot

import (
	"io/fs"
	"runtime"
	"time"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/sop"
)

// Install compiles a workspace for this machine's gates, and records it as theirs.
func Install(h home.Home, w *sop.Workspace) (Policy, error) {
	p := Compile(h, w)
	if err := h.RecordWorkspace(w.Root); err != nil {
		return p, err
	}
	return p, p.Write(h)
}

// Write replaces the snapshot that gates read.
func (p Policy) Write(h home.Home) error {
	mode := fs.FileMode(0o444)
	if runtime.GOOS == "windows" { // a read-only file cannot be replaced there
		mode = 0o644
	}
	return home.WriteFile(h.SnapshotFile(), []byte(p.Encode(time.Now())), mode)
}

// Refresh compiles the gate's workspace again and returns its root, or "" when there is none.
// That is the snapshot's own, if it names one: an intutic init elsewhere must not swap the rules.
func Refresh(h home.Home) (string, error) {
	root, err := h.RecordedWorkspace()
	if s, damage := Read(h.SnapshotFile()); damage == nil && s.Root != "" {
		root, err = s.Root, nil
	}
	if err != nil || root == "" {
		return "", err
	}
	w, err := Load(h, root)
	if err != nil {
		return "", err
	}
	return root, Compile(h, w).Write(h)
}

// Load is sop.Load that fails for a workspace that has moved, which would compile to no rules and
// switch the gate off.
func Load(h home.Home, root string) (*sop.Workspace, error) {
	if _, err := h.Workspace(root); err != nil {
		return nil, advice.Errorf("the gate's workspace %s is gone, so its snapshot was left alone", root).
			Next("%s --workspace <dir>", install)
	}
	return sop.Load(root)
}

// Restamp is Refresh after a switch has changed. Where no gate was ever installed it does nothing.
func Restamp(h home.Home) error {
	if s, err := Read(h.SnapshotFile()); err == nil && s.Digest == "" {
		return nil
	}
	root, err := Refresh(h)
	if err == nil && root == "" {
		return advice.Errorf("no workspace is recorded, so the snapshot was left alone").
			Next("%s --workspace <dir>", install)
	}
	return err
}
