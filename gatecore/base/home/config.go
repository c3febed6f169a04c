package home

import (
	"errors"
	"io/fs"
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
