package ledger

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
)

// NameFile is where a workspace names its ledger, and Usual the folder that is offered for one.
const (
	NameFile = ".intutic/ledger.json"
	Usual    = ".intutic/ledger"
)

type naming struct {
	// Dir is relative to the workspace, so that it holds in every clone.
	Dir string `json:"dir"`
}

// Named is the folder of a workspace's ledger, or "" if it names none.
func Named(root string) (string, error) {
	path := filepath.Join(root, NameFile)
	text, err := home.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	if err != nil {
		return "", advice.About(err).Next("make the file readable")
	}
	var n naming
	if json.Unmarshal(text, &n) != nil || n.Dir == "" {
		return "", advice.Errorf("%s does not name a folder", path).Next(`write it as {"dir": %q}`, Usual)
	}
	if filepath.IsAbs(n.Dir) {
		return filepath.Clean(n.Dir), nil
	}
	return filepath.Join(root, filepath.FromSlash(n.Dir)), nil
}

// Name makes a folder the workspace's ledger.
func Name(root, dir string) error {
	relative, err := filepath.Rel(root, dir)
	if err != nil {
		relative = dir // it is on another drive
	}
	return home.WriteFile(filepath.Join(root, NameFile), home.JSON(naming{filepath.ToSlash(relative)}, "  "), 0o644)
}
