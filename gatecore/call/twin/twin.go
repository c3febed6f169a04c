// Package twin identifies calls by their content, groups near-copies, and deals the groups into
// pools. Everything here is a pure function of the call, so every machine agrees. It is not
// public API.
package twin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/secrets"
)

// Key is shared by shell calls that run the same program text, and by other calls whose arguments
// all match. Stores keep keys, so whatever changes one, a better detector of secrets included,
// needs a migration: see keysChanged in package store.
type Key int64

func digest(parts ...string) [sha256.Size]byte {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	return sha256.Sum256(text)
}

// Hash identifies one call exactly.
func Hash(c call.Call) [16]byte {
	sum := digest("call", c.Tool, c.Cwd, c.Input, c.Context)
	return [16]byte(sum[:16])
}

// Of is the call's key.
func Of(c call.Call) Key {
	script, ok := c.Shell()
	if !ok {
		return keyOf(c, "arguments", c.Input)
	}
	return keyOf(c, "command", programText(c.Tool, script))
}

func keyOf(c call.Call, kind, text string) Key {
	sum := digest(kind, c.Tool, text)
	if c.Context != "" {
		sum = digest("context", string(sum[:]), c.Context)
	}
	return Key(binary.BigEndian.Uint64(sum[:]))
}

// Bash reads these private-use characters as letters. They stand in for text that it would misread.
const (
	markAsLetter      = "\ue000"
	backslashAsLetter = "\ue001"
)

// programText is the one spelling that a script shares with its twins.
func programText(tool, script string) string {
	hide := secrets.ForLogs().Command
	// Secrets go first, as they do on the way into a log.
	logged := hide(script)
	text := strings.ReplaceAll(logged, secrets.Mark, markAsLetter)
	if strings.EqualFold(tool, "powershell") || strings.EqualFold(tool, "pwsh") {
		text = strings.ReplaceAll(text, `\`, backslashAsLetter)
	}
	text = respell(text)
	text = strings.ReplaceAll(text, backslashAsLetter, `\`)
	text = strings.ReplaceAll(text, markAsLetter, secrets.Mark)
	if text == logged {
		return text
	}
	// The first spelling may have kept a secret from being found.
	return hide(text)
}

// String is the key in hex. It stands in for a case's id, so twins fall on one side of the dev split.
func (k Key) String() string { return fmt.Sprintf("%016x", uint64(k)) }

// HeldBack reports whether the group is in the half that is kept fresh until it is seen.
func (k Key) HeldBack() bool { return digest("pool", k.String())[0]&1 == 1 }
