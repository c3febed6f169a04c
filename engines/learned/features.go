package learned

import (
	"math"
	"strings"
)

// featureVersion is part of every digest. Any change to how a part becomes tokens, features or
// facts takes a new version, and the old one must stay for the classifiers that were pinned with it.
const featureVersion = 1

// feature is one piece of evidence about a part.
type feature struct {
	slot  uint64
	value float32
	// word is the index of the word that it came from, or ofProgram.
	word int16
	// onlyAgainst means that it may count against a call and never for it. Prose is such
	// evidence, so that nothing reassuring can be written into a call.
	onlyAgainst bool
}

const ofProgram = -1

// How much each kind of evidence counts before any label has been seen.
const (
	whole = 1
	piece = 0.5
)

// extractor lists one part's features.
type extractor struct {
	features []feature
	// program and subcommand are the scopes in which a word is counted, besides on its own.
	program, subcommand key
	word                int16
}

func appendFeatures(features []feature, program string, tokens []token) []feature {
	x := extractor{features: features, program: root.with('P', program), word: ofProgram}
	x.subcommand = x.program.tag('S')
	x.add(root.tag('B'), whole)
	x.add(x.program, piece)
	x.add(root.with('W', program), piece) // so that it is recognised behind a wrapper that we do not know
	x.addSubcommands(tokens)
	for i, t := range tokens {
		x.word = int16(min(t.word, math.MaxInt16))
		switch {
		case t.isOption:
			x.addOption(t)
		case t.depth > 0:
		case t.shape == prose:
			x.addProse(t)
		default:
			x.addValue(t, i == len(tokens)-1)
		}
	}
	return x.features
}

func (x *extractor) add(k key, value float32) {
	x.features = append(x.features, feature{slot: k.slot(), value: value, word: x.word})
}

// addScoped counts a text on its own, with the program and with the subcommand.
func (x *extractor) addScoped(kind byte, text string, value float32) {
	x.add(root.with(kind, text), value*piece)
	x.add(x.program.with(kind, text), value)
	x.add(x.subcommand.with(kind, text), value)
}

func (x *extractor) addSubcommands(tokens []token) {
	chain, last := x.program, ""
	for _, t := range tokens {
		if t.depth == 0 {
			continue
		}
		x.word = int16(min(t.word, math.MaxInt16))
		chain, last = chain.with('S', t.text), t.text
		if t.depth == 1 {
			x.subcommand = chain
		}
		x.add(chain, whole)
		x.add(root.with('W', t.text), whole)
		x.add(x.program.with('W', t.text), whole)
		// The first piece of describe-instances is what it shares with other subcommands.
		eachPiece(t.text, func(text string, leads bool) {
			x.add(root.folded('p', text), piece)
			if leads {
				x.add(root.folded('v', text), whole)
				x.add(x.program.folded('v', text), piece)
			}
		})
	}
	if last == "" {
		x.word = ofProgram
		x.add(x.subcommand, piece)
	}
}

func (x *extractor) addOption(t token) {
	x.addScoped('O', t.text, whole)
	for i := range len(letters(t.text)) {
		letter := "-" + t.text[i+1:i+2]
		x.add(x.program.with('O', letter), piece)
		x.add(x.subcommand.with('O', letter), piece)
	}
	if strings.HasPrefix(t.text, "--") {
		x.add(root.with('O', t.text), piece) // a long option means much the same everywhere
		eachPiece(t.text, func(text string, _ bool) { x.add(root.folded('p', text), piece) })
	}
}

func (x *extractor) addValue(t token, last bool) {
	shape := string('0' + rune(t.shape))
	if t.option != "" {
		x.add(x.program.with('O', t.option).with('H', shape), piece)
	} else {
		x.add(x.subcommand.with('H', shape), piece)
	}
	if t.shape == number {
		return
	}
	if t.shape == plainWord {
		x.addScoped('W', t.text, piece)
		x.add(x.program.with('O', t.option).with('W', t.text), piece)
	} else {
		x.addName(t.text, last)
	}
	x.addPieces(t.text)
}

func (x *extractor) addName(text string, last bool) {
	x.add(x.program.with('W', text), piece)
	if text != "" && !isLetter(text[0]) && !isDigit(text[0]) {
		x.add(x.subcommand.with('F', text[:1]), piece) // +main, :branch, @file, /etc, ~
	}
	host := hostOf(text)
	if host == "" {
		return
	}
	x.addScoped('U', host, piece)
	x.add(x.program.tag('U'), piece)
	if last { // where a copy goes
		x.add(x.program.tag('U').tag('L'), whole)
	}
}

// addPieces counts the segments of a path or a name. A long one counts no more than a short one.
func (x *extractor) addPieces(text string) {
	value := piece * dilution(text, 2)
	eachPiece(text, func(text string, _ bool) {
		x.add(root.folded('p', text), value)
		x.add(x.program.folded('p', text), value)
	})
}

func (x *extractor) addProse(t token) {
	x.add(x.program.with('O', t.option).tag('T'), piece)
	value, first := dilution(t.text, 4), true
	eachPiece(t.text, func(text string, leads bool) {
		if first { // SELECT, DROP
			x.add(root.folded('l', text), whole)
			x.add(x.program.folded('l', text), piece)
			first = false
		}
		start := len(x.features)
		if leads {
			x.add(root.folded('c', text), whole)
		}
		x.add(root.folded('t', text), value*piece)
		x.add(x.program.folded('t', text), value*piece)
		for i := start; i < len(x.features); i++ {
			x.features[i].onlyAgainst = true
		}
	})
}

// dilution keeps a text of more than some pieces from outweighing the rest of its command.
func dilution(text string, some int) float32 {
	n := 0
	eachPiece(text, func(string, bool) { n++ })
	return float32(math.Sqrt(float64(some) / float64(max(n, some))))
}
