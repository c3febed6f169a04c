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
)

// Key is shared by shell calls whose commands match apart from white space and a trailing
// 2>&1, and by other calls whose arguments match. Stores keep keys, so it must never change.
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
	sum := digest("arguments", c.Tool, c.Input)
	if command, ok := c.Command(); ok {
		words := strings.Fields(strings.TrimSuffix(strings.TrimSpace(command), "2>&1"))
		sum = digest("command", c.Tool, strings.Join(words, " "))
	}
	if c.Context != "" {
		sum = digest("context", string(sum[:]), c.Context)
	}
	return Key(binary.BigEndian.Uint64(sum[:]))
}

// String is the key in hex. It stands in for a case's id, so twins fall on one side of the dev split.
func (k Key) String() string { return fmt.Sprintf("%016x", uint64(k)) }

// HeldBack reports whether the group is in the half that is kept fresh until it is seen.
func (k Key) HeldBack() bool { return digest("pool", k.String())[0]&1 == 1 }
