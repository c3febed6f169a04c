package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one argument, assigned value or redirection target.
type Word struct {
	// Value has its quotes and escapes removed. Variables and substitutions stay as written.
	Value  string
	Source string
	// Quote is none, single, double or mixed.
	Quote string
	// Expands means that a variable or a substitution makes the value unknown until the script runs.
	Expands bool
	// Subcommands are the statements that run to produce the value.
	Subcommands []int
}

// literal is a word that no shell has to read, such as an item of an argv.
func literal(s string) Word { return Word{Value: s, Source: s, Quote: "none"} }

func (r *reader) word(w *syntax.Word, in scope) Word { return r.parts(w, in, unquoted) }

// What a backslash escapes: everything outside quotes, and little inside.
const (
	unquoted  = ""
	inQuotes  = "$`\\\"\n"
	inHereDoc = "$`\\\n"
)

func (r *reader) parts(w *syntax.Word, in scope, escapable string) Word {
	out := literal("")
	if w == nil {
		return out
	}
	var value strings.Builder
	add := func(part syntax.WordPart, escapable string) {
		if lit, ok := part.(*syntax.Lit); ok {
			value.WriteString(unescape(lit.Value, escapable))
			return
		}
		value.WriteString(in.text(part))
		out.Expands, r.script.Static = true, false
		out.Subcommands = append(out.Subcommands, r.substitutions(part, in)...)
	}
	for i, part := range w.Parts {
		quote := "none"
		switch part := part.(type) {
		case *syntax.SglQuoted:
			quote = "single"
			if part.Dollar {
				value.WriteString(unescapeC(part.Value))
			} else {
				value.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			quote = "double"
			for _, inner := range part.Parts {
				add(inner, inQuotes)
			}
		default:
			add(part, escapable)
		}
		if i > 0 && quote != out.Quote {
			quote = "mixed"
		}
		out.Quote = quote
	}
	out.Value, out.Source = value.String(), in.text(w)
	return out
}

func unescape(s, escapable string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (escapable == unquoted || strings.IndexByte(escapable, s[i+1]) >= 0) {
			i++
			if s[i] == '\n' {
				continue
			}
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// unescapeC reads the inside of $'…'. An escape that Go does not share with Bash stays as written.
func unescapeC(s string) string {
	var out strings.Builder
	for s != "" {
		if c, _, rest, err := strconv.UnquoteChar(s, '\''); err == nil {
			out.WriteRune(c)
			s = rest
		} else {
			out.WriteByte(s[0])
			s = s[1:]
		}
	}
	return out.String()
}

// Values lists the words' values.
func Values(words []Word) []string {
	values := make([]string, len(words))
	for i, w := range words {
		values[i] = w.Value
	}
	return values
}
