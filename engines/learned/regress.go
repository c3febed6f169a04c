package learned

import (
	"math"
	"slices"
)

// regress fits the weights. An allow label clears every part of its call, but a refuse label does
// not say which part is to blame. So the blame is first shared among the least familiar parts, and
// then laid on the one that this first fit finds worst.
func (c *corpus) regress(allowed []bool, refused [][]int32, facts table) []float64 {
	blame := make([]float64, len(c.parts))
	suspects := make([][]int32, len(refused))
	shared := false
	for i, parts := range refused {
		suspects[i] = c.suspects(parts, allowed)
		likely := c.strangest(suspects[i], facts)
		shared = shared || len(suspects[i]) > 1
		for _, p := range likely {
			blame[p] = max(blame[p], 1/float64(len(likely)*len(likely)))
		}
	}
	weights := fit(c.rows(allowed, blame), c.onlyAgainst)
	if !shared {
		return weights
	}
	clear(blame)
	for _, parts := range suspects {
		worst, highest := int32(-1), math.Inf(-1)
		for _, p := range parts {
			score := dot(weights, c.parts[p].terms)
			if score > highest {
				worst, highest = p, score
			}
		}
		if worst >= 0 {
			blame[worst] = 1
		}
	}
	return fit(c.rows(allowed, blame), c.onlyAgainst)
}

// suspects are a refused call's parts that no allow label clears, or all of them if each is cleared.
func (c *corpus) suspects(parts []int32, allowed []bool) []int32 {
	left := slices.DeleteFunc(slices.Clone(parts), func(p int32) bool { return allowed[p] })
	if len(left) == 0 {
		return parts
	}
	return left
}

// strangest leaves out the parts that are wholly familiar, unless all are.
func (c *corpus) strangest(parts []int32, facts table) []int32 {
	if len(parts) < 2 {
		return parts
	}
	strange := slices.DeleteFunc(slices.Clone(parts), func(p int32) bool {
		return noveltyOf(facts, c.parts[p].Program, c.parts[p].tokens).level == familiar
	})
	if len(strange) == 0 {
		return parts
	}
	return strange
}

// rows weighs the two labels so that each counts as much as the other.
func (c *corpus) rows(allowed []bool, blame []float64) []row {
	var allowTotal, refuseTotal float64
	for p := range c.parts {
		refuseTotal += blame[p]
		if allowed[p] {
			allowTotal++
		}
	}
	half := strength * (allowTotal + refuseTotal) / 2
	var rows []row
	for p, part := range c.parts {
		if allowed[p] {
			rows = append(rows, row{terms: part.terms, norm: part.norm, cost: half / allowTotal})
		}
		if blame[p] > 0 {
			rows = append(rows,
				row{terms: part.terms, norm: part.norm, refuse: true, cost: blame[p] * half / refuseTotal})
		}
	}
	return rows
}

// leastWeight is the smallest that is worth its room in the file.
const leastWeight = 0.01

func (c *corpus) tabulate(weights []float64) table {
	var entries []uint64
	for i, w := range weights {
		if math.Abs(w) >= leastWeight {
			units := min(max(math.Round(w/weightUnit), math.MinInt16), math.MaxInt16)
			entries = append(entries, entry(c.slots[i], int16(units)))
		}
	}
	return newTable(entries)
}
