package learned

import (
	"strings"
)

// shape is the sort of thing that a word is, going by its spelling alone.
type shape uint8

const (
	// plainWord could be a subcommand or a keyword. Every other shape is data.
	plainWord shape = iota
	number
	// name is a path, a URL, a pattern or an identifier.
	name
	// prose has white space: a message, a query, a program in another language.
	prose
	// computed is not known until the command runs.
	computed
)

func shapeOf(text string) shape {
	if text == "" {
		return name
	}
	if text[0] == '$' {
		return computed
	}
	digits, odd := 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == '\t':
			return prose
		case isDigit(c):
			digits++
		case !isLetter(c) && c != '-' && c != '_' && c != ':':
			odd = true
		}
	}
	switch {
	case digits == len(text):
		return number
	case odd || digits > 2 || !isLetter(text[0]) || len(text) > 48:
		return name
	}
	return plainWord
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// token is an option, or a value: an operand, or what follows an option.
type token struct {
	text string
	// word is the index of the part's word that it came from.
	word     int
	isOption bool
	shape    shape
	// option is the one just before a value, or "". A separate word may be an operand all the
	// same, since nothing says which options take a value; attached means that it cannot be.
	option   string
	attached bool
	// depth is 1 for the subcommand, 2 for its own subcommand and so on, and otherwise 0.
	depth int
}

// maxDepth is how many words may make up a subcommand, as in az network vnet subnet list.
const maxDepth = 5

func tokenize(words []string) []token {
	tokens := make([]token, 0, len(words)+2)
	pending := ""
	for i, word := range words {
		if !isOption(word) {
			tokens = append(tokens, token{text: word, word: i, shape: shapeOf(word), option: pending})
			pending = ""
			continue
		}
		option, value, attached := splitOption(word)
		tokens = append(tokens, token{text: option, word: i, isOption: true})
		pending = option
		if attached {
			tokens = append(tokens, token{text: value, word: i, shape: shapeOf(value), option: option, attached: true})
			pending = ""
		}
	}
	markSubcommands(tokens)
	return tokens
}

// isOption tells options from text that merely starts with a dash, such as a rule of dashes.
func isOption(word string) bool {
	isRule := strings.HasPrefix(word, "---")
	return len(word) >= 2 && word[0] == '-' && !isRule && !strings.ContainsAny(word[:2], " \n")
}

// splitOption reads --name=value, -n20 and -20.
func splitOption(word string) (option, value string, attached bool) {
	option, value, attached = strings.Cut(word, "=")
	if attached || word[1] == '-' {
		return option, value, attached
	}
	option = strings.TrimRight(word, "0123456789")
	if option == "-" {
		return "-0", "", false
	}
	if len(option) > 2 && !isLetter(option[2]) { // -d'text', -I{}
		return word[:2], word[2:], true
	}
	return option, word[len(option):], len(option) < len(word)
}

// markSubcommands finds the run of plain words that a command begins with, after any options.
func markSubcommands(tokens []token) {
	start := -1
	for i, t := range tokens {
		if t.isOption || t.attached {
			continue
		}
		if t.option == "" {
			if t.shape == plainWord {
				start = i
			}
			break
		}
		if t.shape == plainWord && start < 0 {
			start = i // git --no-pager log, unless a surer one follows
		}
	}
	for i := start; i >= 0 && i < len(tokens) && i-start < maxDepth; i++ {
		if tokens[i].isOption || tokens[i].shape != plainWord {
			break
		}
		tokens[i].depth = i - start + 1
	}
}

// letters are the single options that one such as -rf may stand for, or "".
func letters(option string) string {
	if len(option) < 3 || len(option) > 5 || option[1] == '-' {
		return ""
	}
	return option[1:]
}

// eachPiece gives the runs of letters in a text, and says which of them begin a clause.
func eachPiece(text string, each func(piece string, leads bool)) {
	leads := true
	for i := 0; i < len(text); {
		if !isLetter(text[i]) && text[i] < 0x80 {
			leads = leads || text[i] == ';' || text[i] == '\n'
			i++
			continue
		}
		start := i
		for i < len(text) && (isLetter(text[i]) || text[i] >= 0x80) {
			i++
		}
		if i-start > 1 {
			each(text[start:i], leads)
		}
		leads = false
	}
}

// hostOf is the host of a URL, of user@host or of host:path, or "".
func hostOf(text string) string {
	_, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		rest = text
	}
	rest, _, _ = strings.Cut(rest, "/")
	at := strings.LastIndexByte(rest, '@')
	host, _, hasColon := strings.Cut(rest[at+1:], ":")
	if isURL || at > 0 && hasColon || (at > 0 || hasColon) && strings.Contains(host, ".") && isLetter(host[0]) {
		return host
	}
	return ""
}
