package learned

import (
	"math"
	"slices"
)

// corpus is the examples' distinct parts, with their features numbered, so that each fold's
// training only has to choose among them.
type corpus struct {
	examples []Example
	// partsOf lists each example's parts.
	partsOf [][]int32
	parts   []corpusPart
	// slots and onlyAgainst describe the features, by number.
	slots       []uint64
	onlyAgainst []bool
}

type corpusPart struct {
	*readPart
	terms []term
	norm  float64
}

func newCorpus(examples []Example) *corpus {
	c := &corpus{examples: examples, partsOf: make([][]int32, len(examples))}
	partNumbers := make(map[key]int32, len(examples))
	featureNumbers := make(map[uint64]int32, 8*len(examples))
	for i, e := range examples {
		for k := range e.Input.parts {
			p := &e.Input.parts[k]
			if p.Program == "" {
				continue
			}
			number, known := partNumbers[p.key()]
			if !known {
				number = int32(len(c.parts))
				partNumbers[p.key()] = number
				c.parts = append(c.parts, c.number(p, featureNumbers))
			}
			if !slices.Contains(c.partsOf[i], number) {
				c.partsOf[i] = append(c.partsOf[i], number)
			}
		}
	}
	return c
}

func (p *readPart) key() key {
	k := root.with('P', p.Program)
	for _, word := range p.Words {
		k = k.with('W', word)
	}
	return k
}

// number gives a part one term for each distinct feature.
func (c *corpus) number(p *readPart, numbers map[uint64]int32) corpusPart {
	terms := make([]term, 0, len(p.features))
	for _, f := range p.features {
		index, known := numbers[f.slot]
		if !known {
			index = int32(len(c.slots))
			numbers[f.slot] = index
			c.slots = append(c.slots, f.slot)
			c.onlyAgainst = append(c.onlyAgainst, f.onlyAgainst)
		}
		terms = append(terms, term{index, f.value})
	}
	slices.SortFunc(terms, func(a, b term) int { return int(a.index - b.index) })
	part := corpusPart{readPart: p, terms: terms[:0]}
	for _, t := range terms {
		last := len(part.terms) - 1
		if last >= 0 && part.terms[last].index == t.index {
			part.terms[last].value += t.value
		} else {
			part.terms = append(part.terms, t)
		}
	}
	for _, t := range part.terms {
		part.norm += float64(t.value) * float64(t.value)
	}
	return part
}

// train learns from the examples that use accepts. The classifier has no setting yet.
func (c *corpus) train(use func(example int) bool) *Classifier {
	allowed := make([]bool, len(c.parts))
	seen := newCensus()
	var refused [][]int32
	for i, e := range c.examples {
		switch {
		case !use(i):
		case e.Refuse:
			refused = append(refused, c.partsOf[i])
			for _, p := range c.partsOf[i] {
				seen.show(refusedProgram(c.parts[p].Program))
			}
		default:
			for _, p := range c.partsOf[i] {
				if !allowed[p] {
					allowed[p] = true
					seen.add(c.parts[p].Program, c.parts[p].tokens)
				}
			}
		}
	}
	facts := seen.facts()
	return newClassifier(c.tabulate(c.regress(allowed, refused, facts)), facts)
}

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
			rows = append(rows, row{terms: part.terms, norm: part.norm, refuse: true, cost: blame[p] * half / refuseTotal})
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
