package twin

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// A piece is a stretch of a word that the shell treats in one way.
type piece struct {
	kind kind
	text string
}

type kind int

const (
	// literal text means itself, however it was quoted.
	literal kind = iota
	// quotedExpansion is a variable or a substitution inside double quotes.
	quotedExpansion
	// active text would mean something else in quotes: a glob, a tilde, a bare variable.
	active
)

// pieces is a word with its quotes and escapes resolved.
type pieces []piece

// spell writes a word in the one way that it shares with every quoting that means the same.
func spell(word *syntax.Word) string {
	var bare strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			bare.WriteString(lit.Value)
		}
	}
	// Inside brackets or braces, or after a tilde, even the quoting of a comma or a letter counts.
	delicate := hasPattern(bare.String()) || quotesAfterTilde(word)
	var all pieces
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if delicate {
				all.add(active, part.Value)
			} else {
				all.addUnquoted(part.Value, i == 0)
			}
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				all.add(active, printed(part))
			} else {
				all.add(literal, part.Value)
			}
		case *syntax.DblQuoted:
			all.addQuoted(part.Parts, "$`\\\"")
		default:
			all.add(active, expansion(part))
		}
	}
	return all.spell(delicate)
}

// programName is spell for a command's first word, where a keyword or an assignment needs quotes.
func programName(word *syntax.Word) string {
	name := spell(word)
	if syntax.IsKeyword(name) || onlyPlain(name, "") && strings.Contains(name, "=") {
		return either(word.Lit() == name, name, `"`+name+`"`)
	}
	return name
}

// hereDocument writes the text of a here-document as one quoted word.
func hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return `""`
	}
	escapable := "$`\\"
	delimiter := r.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		escapable = ""
	}
	var all pieces
	all.addQuoted(r.Hdoc.Parts, escapable)
	last := &all[len(all)-1]
	last.text = strings.TrimSuffix(last.text, "\n")
	return all.spell(false)
}

func (p *pieces) add(k kind, text string) {
	// Once the quotes between them are gone, $A and b must not read as $Ab.
	for i := len(*p) - 1; i >= 0 && text != "" && isNameByte(text[0]); i-- {
		before := &(*p)[i]
		name, isVariable := strings.CutPrefix(before.text, "$")
		if before.kind != literal && isVariable && syntax.ValidName(name) {
			before.text = "${" + name + "}"
		}
		if before.text != "" {
			break
		}
	}
	*p = append(*p, piece{k, text})
}

func (p *pieces) addUnquoted(text string, startsWord bool) {
	if startsWord && strings.HasPrefix(text, "~") {
		user, rest, slash := strings.Cut(text, "/")
		p.add(active, user+either(slash, "/", ""))
		text = rest
	}
	for text != "" {
		n := strings.IndexAny(text, `\*?`)
		switch {
		case n < 0 || text == `\`:
			n = len(text)
			p.add(literal, text)
		case n > 0:
			p.add(literal, text[:n])
		case text[0] == '\\':
			n = 2
			p.add(literal, text[1:n])
		default:
			n = 1
			p.add(active, text[:n])
		}
		text = text[n:]
	}
}

// addQuoted adds the inside of double quotes or of a here-document, where a backslash escapes little.
func (p *pieces) addQuoted(parts []syntax.WordPart, escapable string) {
	p.add(literal, "") // empty quotes are a word too
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			p.add(literal, unescape(lit.Value, escapable))
		} else {
			p.add(quotedExpansion, expansion(part))
		}
	}
}

func unescape(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(escapable, text[i+1]) >= 0 {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func expansion(part syntax.WordPart) string {
	var w writer
	switch part := part.(type) {
	case *syntax.CmdSubst:
		if part.TempFile || part.ReplyVar {
			return printed(part)
		}
		w.statements(part.Stmts)
		// $(( would open arithmetic.
		return either(strings.HasPrefix(w.String(), "("), "$( ", "$(") + w.String() + ")"
	case *syntax.ProcSubst:
		w.statements(part.Stmts)
		return part.Op.String() + w.String() + ")"
	}
	return printed(part)
}

// spell writes active pieces as they are, and each run between them with the quotes that it needs.
func (p pieces) spell(alwaysQuote bool) string {
	var out strings.Builder
	for rest := p; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(one piece) bool { return one.kind == active })
		if n == 0 {
			out.WriteString(rest[0].text)
			rest = rest[1:]
			continue
		}
		if n < 0 {
			n = len(rest)
		}
		out.WriteString(rest[:n].spellRun(alwaysQuote, n == len(p)))
		rest = rest[n:]
	}
	return out.String()
}

func (p pieces) spellRun(alwaysQuote, wholeWord bool) string {
	var raw, escaped strings.Builder
	expands := false
	for _, one := range p {
		raw.WriteString(one.text)
		if one.kind == quotedExpansion {
			expands = true
			escaped.WriteString(one.text)
			continue
		}
		for _, b := range []byte(one.text) {
			if strings.IndexByte("$`\\\"", b) >= 0 {
				escaped.WriteByte('\\')
			}
			escaped.WriteByte(b)
		}
	}
	text := raw.String()
	switch {
	case !expands && !alwaysQuote && needsNoQuotes(text, wholeWord):
		return text
	case !expands && escaped.Len() > len(text) && !strings.Contains(text, "'"):
		return "'" + text + "'"
	}
	return `"` + escaped.String() + `"`
}

func needsNoQuotes(text string, wholeWord bool) bool {
	if text == "" {
		return false
	}
	if !wholeWord {
		return onlyPlain(text, "")
	}
	return onlyPlain(text, "~#!^[]{}") && text[0] != '~' && text[0] != '#' && !hasPattern(text)
}

// onlyPlain reports whether text holds only characters that mean nothing to a shell, and these others.
func onlyPlain(text, others string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		if r > unicode.MaxASCII {
			return unicode.IsSpace(r)
		}
		return !isNameByte(byte(r)) && !strings.ContainsRune("-./:=,@%+", r) && !strings.ContainsRune(others, r)
	})
}

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// hasPattern reports whether unquoted text may hold a class such as [a-z], a list such as {a,b},
// or a tilde as in PATH=~/bin.
func hasPattern(text string) bool {
	_, afterBracket, _ := strings.Cut(text, "[")
	_, afterBrace, _ := strings.Cut(text, "{")
	isList := strings.Contains(afterBrace, ",") || strings.Contains(afterBrace, "..")
	return strings.Contains(afterBracket, "]") ||
		isList && strings.Contains(afterBrace, "}") ||
		strings.Contains(text, "=~") || strings.Contains(text, ":~")
}

// quotesAfterTilde finds ~"/x", which is not in the home directory as ~/"x" is.
func quotesAfterTilde(word *syntax.Word) bool {
	lit, ok := word.Parts[0].(*syntax.Lit)
	return ok && len(word.Parts) > 1 && strings.HasPrefix(lit.Value, "~") && !strings.Contains(lit.Value, "/")
}
