package learned

import (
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
	var refused [][]int32
	for i, e := range c.examples {
		switch {
		case !use(i):
		case e.Refuse:
			refused = append(refused, c.partsOf[i])
		default:
			for _, p := range c.partsOf[i] {
				allowed[p] = true
			}
		}
	}
	seen, overruled := newCensus(), c.overruled(use)
	for p, part := range c.parts {
		if allowed[p] && !overruled[part.Program] {
			seen.add(part.Program, part.tokens)
		}
	}
	for _, parts := range refused {
		for _, p := range parts {
			seen.show(refusedProgram(c.parts[p].Program))
		}
	}
	facts := seen.facts()
	return newClassifier(c.tabulate(c.regress(allowed, refused, facts)), facts)
}

// overruled has the programs that the reviewer has refused and never allowed. Their policy may be
// stricter than a starter rule's, so its cases do not make these familiar.
func (c *corpus) overruled(use func(example int) bool) map[string]bool {
	onlyRefused := map[string]bool{}
	for i, e := range c.examples {
		if e.Starter || !use(i) {
			continue
		}
		for _, p := range c.partsOf[i] {
			was, met := onlyRefused[c.parts[p].Program]
			onlyRefused[c.parts[p].Program] = e.Refuse && (was || !met)
		}
	}
	return onlyRefused
}
