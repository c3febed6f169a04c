package queue

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// term is one part of a filter, as it was typed.
type term struct {
	text string
	// mark is the quote or the slash that stood around it, or 0.
	mark    byte
	negated bool
}

func (t term) isOr() bool { return t == term{text: "OR"} }

func split(text string) (terms []term) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var t term
		if negates(firstWord(text)) {
			t.negated, text = true, text[1:]
		}
		t.text, t.mark, text = cutTerm(text)
		terms = append(terms, t)
	}
	return terms
}

// negates is false for -f and --force, which are what people look for in commands.
func negates(word string) bool {
	rest, dashed := strings.CutPrefix(word, "-")
	return dashed && utf8.RuneCountInString(rest) > 1 && rest[0] != '-'
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// cutTerm takes a word, a phrase or a pattern off the front of text.
func cutTerm(text string) (body string, mark byte, rest string) {
	word := firstWord(text)
	end := 0
	switch {
	case text[0] == '"':
		end = closingQuote(text)
	case text[0] == '/' && len(word) > 2 && strings.HasSuffix(word, "/") && !strings.HasSuffix(word, `\/`):
		end = len(word) - 1
	case text[0] == '/':
		end = closingSlash(text)
	}
	if end < 2 {
		return word, 0, text[len(word):]
	}
	return text[1:end], text[0], text[min(end+1, len(text)):]
}

// closingQuote is the first that ends a word. A phrase that is still being typed runs to the end.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' && firstWord(text[i+1:]) == "" {
			return i
		}
	}
	return len(text)
}

// closingSlash is the next slash if that ends a word, and otherwise 0: /etc/passwd is a path.
func closingSlash(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '/' && firstWord(text[i+1:]) == "":
			return i
		case text[i] == '/':
			return 0
		}
	}
	return 0
}
