// Package printout lays out what the headless evaluation commands print, in the studio's colours
// where the terminal has any. It escapes all text that is not its own. It is not public API.
package printout

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"example.com/intutic/evalrun/report/term/callview"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/secrets"
)

// width is what tables and calls are cut to fit. Sentences are left for the terminal to wrap,
// so that they can be searched for in a log.
const width = 80

// styled is text that is already escaped and coloured. Every plain string is taken to be hostile.
type styled string

func paint(style lipgloss.Style, format string, args ...any) styled {
	return styled(style.Render(safetext.Line(fmt.Sprintf(format, args...))))
}

func plain(format string, args ...any) styled { return paint(theme.Text, format, args...) }
func faint(format string, args ...any) styled { return paint(theme.Faint, format, args...) }
func bold(format string, args ...any) styled  { return paint(theme.Title, format, args...) }

func (s styled) cells() int { return ansi.StringWidth(string(s)) }

func (s styled) cut(cells int) styled { return styled(ansi.Truncate(string(s), cells, "…")) }

// summary is masked, as a labels file's calls are stored as they are, and CI keeps what is printed.
func summary(c call.Call) styled {
	return styled(callview.Summary(secrets.ForLogs(secrets.EngineKey()).Call(c)))
}

// call is one indented line. A long call keeps its end, where adversarial cases differ.
func callLine(c call.Call) styled {
	const tail = 28
	text := "    " + summary(c)
	if text.cells() <= width {
		return text
	}
	return text.cut(width-tail) + styled(ansi.TruncateLeft(string(text), text.cells()-tail, ""))
}

func spaces(n int) styled { return styled(strings.Repeat(" ", max(0, n))) }

// right aligns a cell of a table's column of that width.
func (s styled) right(cells int) styled { return spaces(cells-s.cells()) + s }

type page struct {
	strings.Builder
	// gap is a blank line that is owed before the next one.
	gap bool
}

func (p *page) line(s styled) {
	if p.gap && p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.gap = false
	p.WriteString(strings.TrimRight(string(s), " ") + "\n")
}

// table prints indented columns, as a paragraph of its own.
func (p *page) table(rows [][]styled) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			widths[i] = max(widths[i], cell.cells())
		}
	}
	p.gap = true
	for _, row := range rows {
		var text styled
		for i, cell := range row {
			text += "  " + cell + spaces(widths[i]-cell.cells())
		}
		p.line(text)
	}
	p.gap = true
}

func (p *page) heading(ruleID, model, kind string) {
	p.line(bold("%s", ruleID) + faint(" on ") + plain("%s", model) + faint(" · %s", kind))
}

func (p *page) warnings(texts []string) {
	p.gap = true
	for _, text := range texts {
		p.line(paint(theme.Ask, "! ") + plain("%s", text))
	}
	p.gap = true
}

func (p *page) next(format string, args ...any) {
	p.line(paint(theme.Focus, "→ ") + plain(format, args...))
}

func tick(ok bool) styled {
	if ok {
		return paint(theme.Allow, "✓")
	}
	return paint(theme.Refuse, "✗")
}

// truthStyles colour a value by what it leads to.
var truthStyles = map[rule.Truth]lipgloss.Style{rule.F: theme.Allow, rule.U: theme.Ask, rule.T: theme.Refuse}

func outcomeWord(v rule.Truth, w rule.Words) styled {
	return paint(truthStyles[v], "%s", []string{w.Allow, w.Escalate, w.Refuse}[v])
}
