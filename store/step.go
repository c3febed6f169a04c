package store

import (
	"math/rand/v2"
	"time"
)

// A step's number orders it among those of every machine, and tells it from them. It is a time in
// milliseconds, followed by this many random bits.
const stepChance = 20

// MaxStep is over a lifetime away, and leaves room for the steps after it.
const MaxStep = 1 << 62

// nextStep comes after every step that the store has heard of, whatever the clock says. So a label
// that settles a conflict follows, on every machine, the labels that it settles.
func (t *tx) nextStep() int64 {
	last := t.number(`SELECT max(coalesce((SELECT max(step) FROM labels), 0),
		coalesce((SELECT max(step) FROM sweeps), 0))`)
	return max(time.Now().UnixMilli(), last>>stepChance+1)<<stepChance | rand.Int64N(1<<stepChance)
}
