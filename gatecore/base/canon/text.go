package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// IsSpace is ECMAScript's white space: Go's, plus U+FEFF and less U+0085.
func IsSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// Trim strips ECMAScript's white space from both ends.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// CutBytes is the longest prefix of whole characters within n bytes.
func CutBytes(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// CutRunes is the first n code points.
func CutRunes(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// OneLine folds runs of spaces, tabs and line breaks into one space, trims, and keeps n code points.
func OneLine(s string, n int) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' })
	return CutRunes(Trim(strings.Join(words, " ")), n)
}

// CompareUTF16 orders strings by UTF-16 code unit, as ECMAScript sorts them.
func CompareUTF16(a, b string) int {
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}

// SHA256 is the lower-case hex digest of s.
func SHA256(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// Time is how every file writes a moment: UTC, to the millisecond.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
