package callview

import (
	"slices"
	"sync"

	"example.com/intutic/gatecore/call"
)

// A screen draws the same few calls for every key, and reading a large one takes many frames' time.
const (
	largeInput = 2 << 10
	mostRecent = 64
)

// drawing is one way to draw one call.
type drawing struct {
	tool, input string
	form        string
	width       int
}

type drawn struct {
	drawing
	lines []string
}

// recent is a list and no map, since comparing a string with itself is free and hashing it is not.
var recent struct {
	sync.Mutex
	all []drawn
}

// remembered gives what draw gives, and for a large call keeps it a while.
func remembered(c call.Call, form string, width int, draw func() []string) []string {
	if len(c.Input) < largeInput {
		return draw()
	}
	recent.Lock()
	defer recent.Unlock()
	wanted := drawing{c.Tool, c.Input, form, width}
	for _, d := range recent.all {
		if d.drawing == wanted {
			return slices.Clone(d.lines)
		}
	}
	lines := draw()
	if len(recent.all) == mostRecent {
		recent.all = slices.Delete(recent.all, 0, 1)
	}
	recent.all = append(recent.all, drawn{wanted, lines})
	return slices.Clone(lines)
}
