package callview

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"example.com/intutic/evalrun/report/term/theme"
)

// How much that is unchanged stays on each side of a change.
const (
	contextLines      = 2
	contextCharacters = 32
)

var (
	plus  = span{"+", &theme.Added}
	minus = span{"-", &theme.Removed}
)

// Diff shows how before became after, in lines of exactly width cells. The words that changed in a
// line stand out, and what is far from any change is left out, within a long line too.
func Diff(before, after string, width int) []string {
	p := newPage(width, false)
	p.block(diffRows(before, after, true))
	return p.lines
}

func diffRows(before, after string, nearOnly bool) (rows []row) {
	// A final newline shows, as an empty line, only where it is what changed.
	if (before == "" || strings.HasSuffix(before, "\n")) && strings.HasSuffix(after, "\n") && after != "\n" &&
		before != "\n" {
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	old, now := splitLines(before), splitLines(after)
	at := 0
	unchanged := func(end, head, tail int) {
		for i := at; i < end; i++ {
			if hidden := end - at - head - tail; nearOnly && hidden > 1 && i == at+head {
				rows = append(rows, note(hidden, "unchanged line"))
				i += hidden - 1
				continue
			}
			text := []span{{old[i], &theme.Faint}}
			if nearOnly {
				text = shorten(text[0], foldedString)
			}
			rows = append(rows, row{spans: text})
		}
	}
	head := 0
	for _, change := range lcs.DiffLines(old, now) {
		unchanged(change.Start, head, contextLines)
		rows = append(rows,
			changedRows(old[change.Start:change.End], now[change.ReplStart:change.ReplEnd], nearOnly)...)
		at, head = change.End, contextLines
	}
	unchanged(len(old), head, 0)
	return rows
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// changedRows pairs removed and added lines by position, to compare each pair word by word.
func changedRows(removed, added []string, nearOnly bool) []row {
	rows := make([]row, 0, len(removed)+len(added))
	for _, line := range removed {
		rows = append(rows, row{minus, []span{{line, &theme.Removed}}})
	}
	for _, line := range added {
		rows = append(rows, row{plus, []span{{line, &theme.Added}}})
	}
	for i := range min(len(removed), len(added), maxCompared) {
		if was, is, alike := compare(removed[i], added[i], nearOnly); alike {
			rows[i].spans, rows[len(removed)+i].spans = was, is
		}
	}
	return rows
}

// maxCompared is the most lines of one change that are compared by word; past it, it is a rewrite.
const maxCompared = 100

// compare marks the words that differ. Lines that share little are not alike: marking nearly all
// of both would point at nothing.
func compare(before, after string, nearOnly bool) (was, is []span, alike bool) {
	old, now := words(before), words(after)
	at, shared := 0, 0
	same := func(end int) {
		text := strings.Join(old[at:end], "")
		shared += len(strings.TrimSpace(text))
		if nearOnly {
			text = elide(text, len(is) > 0, end < len(old))
		}
		was, is = append(was, span{text, &theme.Removed}), append(is, span{text, &theme.Added})
	}
	// An end mark gives a change at the very end of a line a place before it.
	old, now = append(old, ""), append(now, "")
	for _, change := range lcs.DiffLines(old, now) {
		same(change.Start)
		was = append(was, span{strings.Join(old[change.Start:change.End], ""), &theme.RemovedSpan})
		is = append(is, span{strings.Join(now[change.ReplStart:change.ReplEnd], ""), &theme.AddedSpan})
		at = change.End
	}
	same(len(old))
	return was, is, 3*shared >= min(len(strings.TrimSpace(before)), len(strings.TrimSpace(after)))
}

// elide shortens long unchanged text to the ends that touch a change.
func elide(text string, keepStart, keepEnd bool) string {
	runes := []rune(text)
	if len(runes) <= 3*contextCharacters {
		return text
	}
	short := "⋯"
	if keepStart {
		short = string(runes[:contextCharacters]) + short
	}
	if keepEnd {
		short += string(runes[len(runes)-contextCharacters:])
	}
	return short
}

// words splits a line into runs of letters and digits, and single other characters. A decimal
// point stays inside its number.
func words(line string) (out []string) {
	start, inWord := 0, false
	for at, r := range line {
		isWord := unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '_' ||
			r == '.' && at > 0 && unicode.IsDigit(rune(line[at-1]))
		if at > start && !(isWord && inWord) {
			out, start = append(out, line[start:at]), at
		}
		inWord = isWord
	}
	return append(out, line[start:])
}
