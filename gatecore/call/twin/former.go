package twin

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/call"
)

// First is the key that the call has in a store of format 1, where any argument named command
// counts alone, apart from white space and a trailing 2>&1. It must never change.
func First(c call.Call) Key {
	command, ok := c.Arguments().Text("command")
	if !ok {
		return keyOf(c, "arguments", c.Input)
	}
	return firstOf(c, command)
}

func firstOf(c call.Call, command string) Key {
	return keyOf(c, "command", singleSpaced(strings.TrimSuffix(strings.TrimSpace(command), "2>&1")))
}

// Former lists the keys under which an older store may know the call or a twin. Of a call that
// was forgotten, or scored and never stored, such a key is all that is left.
func Former(c call.Call) []Key {
	command, ok := c.Arguments().Text("command")
	if !ok {
		return []Key{First(c)}
	}
	return slices.Compact([]Key{firstOf(c, command), firstOf(c, withoutTail(command))})
}
