package home

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"example.com/intutic/gatecore/base/canon"
)

// The key of config.json that holds silent logging, and its two values.
const (
	modeKey     = "interventionMode"
	silentLog   = "SILENT_LOG"
	transparent = "TRANSPARENT"
)

// DisabledFile, by existing, puts every decide rule in shadow.
func (h Home) DisabledFile() string { return h.Decide("disabled") }

// Disabled reports whether every decide rule is held in shadow on this machine.
func (h Home) Disabled() bool {
	_, err := os.Stat(h.DisabledFile())
	return err == nil
}

// SetDisabled writes or removes the marker. Doing either twice changes nothing.
func (h Home) SetDisabled(disabled bool) error {
	if !disabled {
		if err := os.Remove(h.DisabledFile()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if h.Disabled() {
		return nil
	}
	return WriteFile(h.DisabledFile(), JSON(map[string]string{"disabledAt": canon.Time(time.Now())}, ""), 0o600)
}

// Silent reports whether this machine only logs: no rule of any tier refuses a call.
// Settings that do not read leave it off.
func (h Home) Silent() bool {
	config, _ := h.Config()
	mode, _ := config.Text(modeKey)
	return mode == silentLog
}

// SetSilent switches silent logging on or off.
func (h Home) SetSilent(silent bool) error {
	switch {
	case silent == h.Silent():
		return nil
	case silent:
		return h.SetConfig(modeKey, silentLog)
	}
	return h.SetConfig(modeKey, transparent)
}
