// Package harness speaks each agent harness's hook protocol, and installs the hook into its
// settings. It is not public API.
package harness

import (
	"fmt"
	"strings"
	"time"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/gate"
)

// Harness is one agent program.
type Harness struct {
	ID   string
	Name string
	// Deadline is when the hook must have answered; Budget is the decide rules' share of it.
	Deadline, Budget time.Duration
	// Read takes the call from a hook's payload. ok is false for an event that gates nothing.
	Read func(payload canon.Object) (req gate.Request, ok bool, err error)
	// Answer words a decision for the harness.
	Answer func(gate.Decision) Reply
	// Settings is the user's file that the hook is installed into.
	Settings func() (string, error)
}

// Reply is all that a hook process says.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// All lists the harnesses.
var All = []Harness{
	{"claude-code", "Claude Code", 9 * time.Second, 7300 * time.Millisecond, readClaude, answerClaude, claudeSettings},
}

// Find looks a harness up by id.
func Find(id string) (Harness, error) {
	var ids []string
	for _, h := range All {
		if h.ID == id {
			return h, nil
		}
		ids = append(ids, h.ID)
	}
	return Harness{}, fmt.Errorf("unknown harness %q\nuse one of: %s", id, strings.Join(ids, ", "))
}

// Reason is a decision as one line that starts with its code.
func Reason(d gate.Decision) string {
	reason := d.Cited()
	if !strings.HasPrefix(reason, d.Code) {
		reason = d.Code + ": " + reason
	}
	return canon.OneLine(reason, 2000)
}
