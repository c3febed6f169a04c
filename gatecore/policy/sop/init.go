package sop

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ExampleName is the SOP that Init writes.
const ExampleName = "example.md"

const example = `---
decide: {"id":"force-push","on":"tool_call","tools":["Bash"],"questions":{"forces":{"type":"yes_no","ask":"Does this command force-push to a git remote?"}},"when":"forces","escalate":"ask","rollout":"shadow"}
---
# Git history

Never force-push. Other people build on what was pushed.
`

// Init makes root a workspace. One that has no SOP yet gets an example; nothing is overwritten.
func Init(root string) (w *Workspace, wroteExample bool, err error) {
	w, err = Load(root)
	if err != nil {
		return nil, false, err
	}
	if err := os.MkdirAll(w.Abs(""), 0o755); err != nil {
		return nil, false, err
	}
	// The gate's event log lands beside the SOPs, and does not belong in version control.
	if _, err := create(filepath.Join(w.Abs(".."), ".gitignore"), "events/\n"); err != nil || len(w.Files) > 0 {
		return w, false, err
	}
	wroteExample, err = create(w.Abs(ExampleName), example)
	if err != nil {
		return nil, false, err
	}
	w, err = Load(root)
	return w, wroteExample, err
}

// create writes a file unless it exists.
func create(path, text string) (created bool, err error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, os.WriteFile(path, []byte(text), 0o644)
}
