// Package publish writes results for other readers: JUnit XML and Markdown for CI, and an HTML
// page for a reviewer. In each, a call's text stays text. It is not public API.
package publish

import (
	"os"

	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/store"
)

// Write keeps a new file private, as it holds calls. A pipe or a device is written to, never replaced.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	return home.WriteFile(path, data, 0o600)
}

// callText is a shell call's command, or another's tool and arguments. It is masked here, as a
// labels file's calls are stored as they are.
func callText(c trial.Case) string {
	if c.Flags&store.Forgotten != 0 {
		return "(forgotten)"
	}
	masked := secrets.ForLogs(secrets.EngineKey()).Call(c.Call.Call)
	if command, ok := masked.Shell(); ok {
		return command
	}
	return masked.Tool + " " + masked.Input
}
