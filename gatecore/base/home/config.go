package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
)

// ConfigFile holds the recorded workspace and the intervention mode.
func (h Home) ConfigFile() string { return filepath.Join(h.Dir, "config.json") }

// Config reads config.json. A missing file is empty.
func (h Home) Config() (canon.Object, error) {
	data, err := ReadText(h.ConfigFile())
	if errors.Is(err, fs.ErrNotExist) {
		return canon.Object{}, nil
	} else if err != nil {
		return nil, err
	}
	v, err := canon.Parse(data)
	config, ok := v.(canon.Object)
	if !ok {
		if err == nil {
			err = errors.New("not a JSON object")
		}
		return nil, advice.Errorf("%s: %w", h.ConfigFile(), err).
			Next("correct the file, or delete it and run intutic init")
	}
	return config, nil
}

// SetConfig changes one key of config.json and keeps the others.
func (h Home) SetConfig(key string, value any) error {
	config, err := h.Config()
	if err != nil {
		return err
	}
	return WriteJSON(h.ConfigFile(), config.With(key, value))
}

// RecordedWorkspace is the workspace whose rules the gate runs, or "".
func (h Home) RecordedWorkspace() (string, error) {
	config, err := h.Config()
	root, _ := config.Text("workspaceRoot")
	return root, err
}

// RecordWorkspace makes dir the workspace that commands and the gate use by default.
func (h Home) RecordWorkspace(dir string) error { return h.SetConfig("workspaceRoot", dir) }

// Workspace is dir if given, else the recorded workspace, else the current directory.
func (h Home) Workspace(dir string) (string, error) {
	if dir == "" {
		recorded, err := h.RecordedWorkspace()
		if err != nil {
			return "", err
		}
		dir = recorded
	} else if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", advice.Errorf("the workspace %s is not a folder", dir).
			Next("pass the folder that holds .intutic/sops")
	}
	return filepath.Abs(dir)
}
