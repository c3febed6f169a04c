// Package publish writes results for other readers: JUnit XML and Markdown for CI, and an HTML
// page for a reviewer. In each, a call's text stays text. It is not public API.
package publish

import (
	"os"

	"example.com/intutic/evalrun"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/store"
)

// Write keeps a new file private, as it holds calls. A pipe or a device is written to, never replaced.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	return home.WriteFile(path, data, 0o600)
}

// callText is a shell call's command, or another's tool and arguments.
func callText(c evalrun.Case) string {
	if c.Flags&store.Forgotten != 0 {
		return "(forgotten)"
	}
	if command, ok := c.Shell(); ok {
		return command
	}
	return c.Tool + " " + c.Input
}
