// Package publish writes results for other readers: JUnit XML and Markdown for CI, and an HTML
// page for a reviewer. In each, a call's text stays text. It is not public API.
package publish

import (
	"fmt"

	"example.com/intutic/evalrun"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/store"
)

// Write keeps a new file private, as it holds calls.
func Write(path string, data []byte) error {
	if err := home.WriteFile(path, data, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w\nname a file in a folder that you can write to", path, err)
	}
	return nil
}

// callText is a shell call's command, or another's tool and arguments.
func callText(c evalrun.Case) string {
	if c.Flags&store.Forgotten != 0 {
		return "(forgotten)"
	}
	if command, ok := c.Command(); ok {
		return command
	}
	return c.Tool + " " + c.Input
}
