// Package safetext makes hostile text safe to show in a terminal. Whatever could move the
// cursor, reorder a line or hide part of it becomes a visible symbol. It is not public API.
package safetext

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes s onto one line.
func Line(s string) string { return escape(s, false) }

// Block is Line that keeps line breaks.
func Block(s string) string { return escape(s, true) }

func escape(s string, keepLines bool) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '\n' && keepLines:
			out.WriteByte('\n')
		case r == '\n':
			out.WriteRune('↵')
		case r == '\t':
			out.WriteRune('⇥')
		case r < 0x20:
			out.WriteString("‹^" + string(r+'@') + "›")
		case hides(r):
			fmt.Fprintf(&out, "‹%04X›", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// hides is true for a character that draws nothing, or passes for a plain space.
func hides(r rune) bool {
	return r >= 0x7F &&
		(!unicode.IsPrint(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

// JSON rewrites what hides in JSON text as \u escapes, which mean the same to a parser.
func JSON(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		switch {
		case !hides(r):
			out = utf8.AppendRune(out, r)
		case r > 0xFFFF:
			out = fmt.Appendf(out, `\u%04x\u%04x`, 0xD800+(r-0x10000)>>10, 0xDC00+r&0x3FF)
		default:
			out = fmt.Appendf(out, `\u%04x`, r)
		}
	}
	return out
}

// Writer applies Block to all that is written through it. A write must hold whole characters.
func Writer(w io.Writer) io.Writer { return writer{w} }

type writer struct{ to io.Writer }

func (w writer) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.to, Block(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
