package learned

import "slices"

// Level is how much of a part an allow label must have shown before the part may go.
type Level uint8

// Each level also asks about all that the one before it does.
const (
	// Programs asks about a program that no allow label has shown.
	Programs Level = iota + 1
	// Subcommands asks about a new subcommand, where the labels show a closed set of them.
	Subcommands
	// ProgramOptions asks about any new subcommand, and about an option that is new to its program.
	ProgramOptions
	// Options asks about an option that is new to its subcommand, and about a subcommand that comes
	// without the options that it has always had, such as --dry-run.
	Options
	// Words asks about any new word or host, unless the labels show that its place holds free text.
	Words
	// familiar is above every level: nothing in the part is new.
	familiar
)

// String completes "it asks about".
func (l Level) String() string {
	return [...]string{
		Programs:       "new programs",
		Subcommands:    "new programs and subcommands",
		ProgramOptions: "new programs and subcommands, and options new to a program",
		Options:        "new programs, subcommands and options",
		Words:          "new programs, subcommands, options and words",
	}[l]
}

// A place is where a value can stand: after a subcommand, or after an option. What the allow
// labels have shown there is summed up in these bits.
const (
	// shown marks any key that an allow label had.
	shown = 1 << iota
	// holdsData means that paths, numbers or prose stand there.
	holdsData
	// free means that so much data stands there that a new word is data too.
	free
	// varied means that new words keep coming, so that one more is no surprise.
	varied
	// constant marks an option that its subcommand has never come without, and bare a subcommand
	// that needs no option.
	constant
	bare
	// The bits from here up count a subcommand's constant options.
	constantsShift = iota
)

func allowedProgram(name string) key { return root.with('f', name) }
func refusedProgram(name string) key { return root.with('r', name) }

// novelty is the lowest level that asks about a part, and what is new in it.
type novelty struct {
	level Level
	// token is the index of the new token, or ofProgram, or lacking.
	token int
	// group is the program with its known subcommands.
	group key
	depth int
}

// lacking stands for a token that is not there.
const lacking = -2

func (n *novelty) note(level Level, token int) {
	if level < n.level {
		n.level, n.token = level, token
	}
}

// noveltyOf holds a part against what the allow labels have shown.
func noveltyOf(facts table, programName string, tokens []token) novelty {
	program := allowedProgram(programName)
	if facts.get(program) == 0 {
		return novelty{Programs, ofProgram, program, 0}
	}
	n := novelty{level: familiar}
	scope, depth := descend(facts, program, tokens, &n)
	n.group, n.depth = scope, depth
	for i, t := range tokens {
		switch {
		case t.depth > 0 && t.depth <= depth:
		case t.isOption && !knowsOption(facts, program, t.text):
			n.note(ProgramOptions, i)
		case t.isOption && !knowsOption(facts, scope, t.text):
			n.note(Options, i)
		case !t.isOption && !knowsValue(facts, program, scope, t):
			n.note(Words, i)
		}
	}
	if depth > 0 && lacksOptions(facts, scope, tokens) {
		n.note(Options, lacking)
	}
	return n
}

// lacksOptions reports whether an option that may be what made a subcommand harmless is missing.
func lacksOptions(facts table, scope key, tokens []token) bool {
	about := facts.get(scope)
	options, constants := distinctOptions(tokens), 0
	for _, option := range options {
		constants += count(facts.get(scope.with('O', option))&constant != 0)
	}
	return constants < int(about>>constantsShift) || len(options) == 0 && about&bare == 0
}

func distinctOptions(tokens []token) (options []string) {
	for _, t := range tokens {
		if t.isOption && len(options) < mostOptions && !slices.Contains(options, t.text) {
			options = append(options, t.text)
		}
	}
	return options
}

// mostOptions bounds those that are looked at, and so the count of constant ones.
const mostOptions = 64

// descend follows the subcommands for as long as they are known, and are not free text.
func descend(facts table, program key, tokens []token, n *novelty) (scope key, depth int) {
	scope = program
	for i, t := range tokens {
		if t.depth != depth+1 {
			continue
		}
		place := facts.get(scope.tag('>'))
		switch {
		case place&free != 0:
			return scope, depth
		case facts.get(scope.with('S', t.text)) != 0:
			scope, depth = scope.with('S', t.text), t.depth
			continue
		case t.option != "" || place&holdsData != 0: // perhaps no subcommand at all
		case place&varied != 0 || place == 0 && depth > 0:
			n.note(ProgramOptions, i)
		default:
			n.note(Subcommands, i)
		}
		break
	}
	// What is computed where a subcommand belongs could be any of them.
	for i, t := range tokens {
		if t.shape == computed && !t.isOption && t.option == "" &&
			facts.get(scope.tag('>'))&(shown|holdsData) == shown {
			n.note(Programs, i)
		}
	}
	return scope, depth
}

func knowsOption(facts table, scope key, option string) bool {
	if facts.get(scope.with('O', option)) != 0 {
		return true
	}
	each := letters(option)
	for i := range len(each) {
		if facts.get(scope.with('O', "-"+each[i:i+1])) == 0 {
			return false
		}
	}
	return each != ""
}

func knowsValue(facts table, program, scope key, t token) bool {
	host := hostOf(t.text)
	if t.shape == name && host != "" {
		return facts.get(program.with('U', host)) != 0 || facts.get(program.tag('U'))&varied != 0
	}
	if t.shape == number || facts.get(scope.with('W', t.text)) != 0 {
		return true
	}
	var place int16
	if t.option != "" {
		place = facts.get(scope.with('O', t.option))
	}
	if !t.attached && place&varied == 0 {
		place |= facts.get(scope.tag('>'))
	}
	if t.shape == plainWord {
		return place&(free|varied) != 0 && place&holdsData != 0
	}
	return place&(holdsData|varied) != 0
}
