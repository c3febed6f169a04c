package learned

import "slices"

// census counts what the allow labels show in each place.
type census struct {
	places map[key]*place
	// counts has how often each value stood in its place.
	counts map[key]int32
}

type place struct {
	// distinct counts its values: data of them are no plain words, and once of them came only once.
	uses, distinct, data, once int32
	// For a subcommand, constants are the options that it had every time, and bare means that it
	// needs none: it once had none, or has had too many different ones for any to be what mattered.
	constants []string
	options   []string
	bare      bool
}

func newCensus() *census {
	return &census{places: map[key]*place{}, counts: map[key]int32{}}
}

// add takes in one allowed part.
func (c *census) add(programName string, tokens []token) {
	program := allowedProgram(programName)
	c.show(program)
	// Which words are subcommands is known only once all are counted, so each is tried as one.
	scope, depth := program, 0
	for {
		next := c.addUnder(scope, depth, tokens)
		if next == "" {
			break
		}
		scope, depth = scope.with('S', next), depth+1
		c.showSubcommand(scope, distinctOptions(tokens))
	}
	for _, t := range tokens {
		if !t.isOption && t.shape == name && hostOf(t.text) != "" {
			c.show(program.with('U', hostOf(t.text)))
			c.count(program.tag('U'), hostOf(t.text), plainWord)
		}
	}
}

// addUnder counts all that follows the subcommands down to a depth, and returns the next of them.
func (c *census) addUnder(scope key, depth int, tokens []token) (next string) {
	// The operands after a further subcommand belong to that one.
	deeper := false
	for _, t := range tokens {
		switch {
		case t.depth > 0 && t.depth <= depth:
		case t.isOption:
			c.show(scope.with('O', t.text))
			for i := range len(letters(t.text)) {
				c.show(scope.with('O', "-"+t.text[i+1:i+2]))
			}
		case t.depth == depth+1:
			next, deeper = t.text, true
			c.count(scope.tag('>'), t.text, t.shape)
			c.show(scope.with('W', t.text))
		case t.option != "":
			c.count(scope.with('O', t.option), t.text, t.shape)
			c.show(scope.with('W', t.text))
		case !deeper:
			c.count(scope.tag('>'), t.text, t.shape)
			c.show(scope.with('W', t.text))
		}
	}
	return next
}

func (c *census) showSubcommand(k key, options []string) {
	isFirst := c.places[k] == nil
	p := c.show(k)
	if isFirst {
		p.constants = options
	}
	p.constants = slices.DeleteFunc(p.constants, func(option string) bool { return !slices.Contains(options, option) })
	if !p.bare && len(options) > 0 && !slices.Contains(p.options, options[0]) {
		p.options = append(p.options, options[0])
	}
	p.bare = p.bare || len(options) == 0 || len(p.options) > 2
}

func (c *census) show(k key) *place {
	p := c.places[k]
	if p == nil {
		p = &place{}
		c.places[k] = p
	}
	return p
}

func (c *census) count(at key, text string, s shape) {
	p, value := c.show(at), at.with('V', text)
	p.uses++
	c.counts[value]++
	switch c.counts[value] {
	case 1:
		p.distinct++
		p.once++
		if s != plainWord {
			p.data++
		}
	case 2:
		p.once--
	}
}

// facts sums the census up.
func (c *census) facts() table {
	constants := map[key]bool{}
	for k, p := range c.places {
		for _, option := range p.constants {
			constants[k.with('O', option)] = true
		}
	}
	entries := make([]uint64, 0, len(c.places))
	for k, p := range c.places {
		bits := int16(shown | len(p.constants)<<constantsShift)
		if constants[k] {
			bits |= constant
		}
		if p.bare {
			bits |= bare
		}
		if 5*p.data >= p.distinct && p.data > 0 {
			bits |= holdsData
		}
		if p.data >= 2 && 2*p.data >= p.distinct {
			bits |= free
		}
		// The share of values that came once estimates the chance that the next is new (Good-Turing).
		if p.distinct >= 5 && 3*p.once >= p.uses {
			bits |= varied
		}
		entries = append(entries, entry(k.slot(), bits))
	}
	return newTable(entries)
}
