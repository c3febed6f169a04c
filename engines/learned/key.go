package learned

// key names a feature, a place or a fact. It is a hash, so that a classifier holds no text of a call.
type key uint64

// root is the key of nothing. Hashing is FNV-1a, which every stored classifier depends on.
const root key = 14695981039346656037

const fnvPrime = 1099511628211

// tag names a kind of thing under k.
func (k key) tag(kind byte) key { return ((k^0xff)*fnvPrime ^ key(kind)) * fnvPrime }

// with names a text under k.
func (k key) with(kind byte, text string) key {
	k = k.tag(kind)
	for i := range len(text) {
		k = (k ^ key(text[i])) * fnvPrime
	}
	return k
}

// folded is with, for a text whose case does not matter.
func (k key) folded(kind byte, text string) key {
	k = k.tag(kind)
	for i := range len(text) {
		c := text[i]
		if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		k = (k ^ key(c)) * fnvPrime
	}
	return k
}

// valueBits is the room that a table's entry keeps for its value, below the key.
const valueBits = 16

// slot spreads the key evenly over the top 48 bits.
func (k key) slot() uint64 {
	h := uint64(k)
	h = (h ^ h>>33) * 0xff51afd7ed558ccd
	h = (h ^ h>>33) * 0xc4ceb9fe1a85ec53
	return (h ^ h>>33) >> valueBits << valueBits
}
