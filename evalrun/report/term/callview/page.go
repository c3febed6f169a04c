package callview

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
)

// role is one of the theme's styles.
type role = *lipgloss.Style

// span is raw text in one role.
type span struct {
	text string
	role role
}

// row is one line of the source, before wrapping. Its sign stands in the margin.
type row struct {
	sign  span
	spans []span
}

// cell is one character as it is drawn.
type cell struct {
	span
	width int
}

const (
	margin = 2
	// Narrower than this, the text needs the margin's room.
	minWidthForMargin = 8

	foldedRows    = 24
	foldedRowSize = 800
	foldedString  = 160
	foldedMembers = 8
	foldedDepth   = 3
)

// page escapes, wraps and pads rows. Nothing reaches the screen by another way.
type page struct {
	width int
	fold  bool
	lines []string
	cells []cell
	// codes holds each role's opening and closing sequences: Render is too slow to call for every span.
	codes map[role][2]string
}

func newPage(width int, fold bool) *page {
	return &page{width: width, fold: fold, codes: map[role][2]string{}}
}

// block adds rows, folding those past the limit when the page folds.
func (p *page) block(rows []row) {
	for i, r := range rows {
		if p.fold && i == foldedRows && len(rows) > foldedRows+1 {
			p.add(note(len(rows)-i, "more line"))
			return
		}
		p.add(r)
	}
}

// gap parts what follows from what came before, if anything did.
func (p *page) gap() {
	if len(p.lines) > 0 {
		p.add(row{})
	}
}

// note is a row of ours that stands for what is not shown. The sign keeps a call from imitating it.
func note(n int, noun string) row {
	return row{span{"⋯", &theme.Ask}, []span{{count(n, noun), &theme.Faint}}}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shorten keeps n characters of s, and says how many it left out.
func shorten(s span, n int) []span {
	head := canon.CutRunes(s.text, n)
	if len(head) == len(s.text) {
		return []span{s}
	}
	return []span{{head, s.role}, more(utf8.RuneCountInString(s.text[len(head):]))}
}

func more(characters int) span {
	return span{" ⋯ " + count(characters, "more character"), &theme.Ask}
}

func (p *page) add(r row) {
	if p.width <= 0 {
		return
	}
	p.cells = p.cells[:0]
	for _, s := range r.spans {
		p.cells = appendCells(p.cells, s)
	}
	if over := len(p.cells) - foldedRowSize; p.fold && over > 0 {
		p.cells = appendCells(p.cells[:foldedRowSize], more(over))
	}
	cells, hang := p.cells, 0
	for hang < min(len(cells), p.width/3) && cells[hang].text == " " {
		hang++
	}
	lead := fmt.Sprintf("%-*s", margin, r.sign.text)
	for sign := (span{lead, r.sign.role}); ; {
		if p.width < minWidthForMargin {
			sign.text = ""
		}
		n := fit(cells, p.width-utf8.RuneCountInString(sign.text))
		p.draw(sign, cells[:n])
		cells = cells[n:]
		if len(cells) == 0 {
			return
		}
		// In a shell a line break starts a new command, so a mere wrap must not look like one.
		sign = span{strings.Repeat(" ", hang) + "↪ ", &theme.Faint}
	}
}

// appendCells splits s into characters, making visible whatever would not be.
func appendCells(cells []cell, s span) []cell {
	for text := s.text; text != ""; {
		if c := text[0]; c >= ' ' && c <= '~' && (len(text) == 1 || text[1] < utf8.RuneSelf) {
			cells, text = append(cells, cell{span{text[:1], s.role}, 1}), text[1:]
			continue
		}
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		switch safe := safetext.Line(cluster); {
		case safe == cluster:
			cells = append(cells, cell{span{cluster, s.role}, width})
		case cluster == "\t":
			cells = append(cells, cell{span{safe, &theme.Border}, 1}, cell{span{" ", s.role}, 1})
		default:
			for _, r := range safe {
				cells = append(cells, cell{span{string(r), &theme.Danger}, ansi.StringWidth(string(r))})
			}
		}
	}
	return cells
}

// fit counts the cells that go on a line. It breaks before a pipe or a list operator if it can,
// else after a space, unless that would leave most of the line empty.
func fit(cells []cell, room int) int {
	used, atSpace, atOperator := 0, 0, 0
	for i, c := range cells {
		if i > 0 && cells[i-1].text == " " && used > room/2 {
			atSpace = i
			if c.role == &theme.Operator && (c.text == "|" || c.text == "&") {
				atOperator = i
			}
		}
		used += c.width
		if used > room {
			switch {
			case atOperator > 0:
				return atOperator
			case atSpace > 0:
				return atSpace
			}
			return max(i, 1)
		}
	}
	return len(cells)
}

func (p *page) draw(sign span, cells []cell) {
	var line strings.Builder
	current := sign.role
	line.WriteString(p.code(current)[0] + sign.text)
	for _, c := range cells {
		if c.role != current {
			line.WriteString(p.code(current)[1])
			current = c.role
			line.WriteString(p.code(current)[0])
		}
		line.WriteString(c.text)
	}
	line.WriteString(p.code(current)[1])
	text := line.String()
	width := ansi.StringWidth(text)
	if width > p.width { // a wide character in a pane of one cell
		text = ansi.Truncate(text, p.width, "")
		width = ansi.StringWidth(text)
	}
	p.lines = append(p.lines, text+strings.Repeat(" ", max(p.width-width, 0)))
}

func (p *page) code(r role) [2]string {
	code, known := p.codes[r]
	if !known && r != nil {
		code[0], code[1], _ = strings.Cut(r.Render("x"), "x")
		p.codes[r] = code
	}
	return code
}
