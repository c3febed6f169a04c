package learned

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// table maps keys to small numbers. It is the very bytes of the file, so that a hook has nothing
// to decode: entries of eight bytes in rising order, each a key's slot with its value below.
type table []byte

const entryBytes = 8

func entry(slot uint64, value int16) uint64 { return slot | uint64(uint16(value)) }

func newTable(entries []uint64) table {
	slices.Sort(entries)
	t := make(table, 0, entryBytes*len(entries))
	for _, e := range entries {
		t = binary.BigEndian.AppendUint64(t, e)
	}
	return t
}

func (t table) size() int { return len(t) / entryBytes }

func (t table) at(i int) uint64 { return binary.BigEndian.Uint64(t[i*entryBytes:]) }

// get is a key's value, or 0.
func (t table) get(k key) int16 { return t.find(k.slot()) }

// find starts where an evenly spread slot should be, corrects that guess once, and then walks.
func (t table) find(slot uint64) int16 {
	n := t.size()
	if n == 0 {
		return 0
	}
	place := func(slot uint64) int {
		scaled, _ := bits.Mul64(slot, uint64(n))
		return int(scaled)
	}
	i := place(slot)
	i = min(max(2*i-place(t.at(i)), 0), n-1)
	for i > 0 && t.at(i-1) >= slot {
		i--
	}
	for i < n && t.at(i) < slot {
		i++
	}
	if i == n || t.at(i)>>valueBits != slot>>valueBits {
		return 0
	}
	return int16(t.at(i))
}
