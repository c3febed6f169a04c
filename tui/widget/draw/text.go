package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/safetext"
)

// Width counts the cells of styled text.
func Width(text string) int { return ansi.StringWidth(text) }

// Spaces is n of them, or none.
func Spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// Cut shortens styled text to width, and marks that it did.
func Cut(text string, width int) string { return ansi.Truncate(text, max(0, width), "…") }

// Fit makes styled text exactly width cells.
func Fit(text string, width int) string {
	have := Width(text)
	if have > width {
		text = Cut(text, width)
		have = Width(text)
	}
	return text + Spaces(width-have)
}

// Spread puts left and right at the two ends of a line. Where both do not fit, left is cut.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(left, width-Width(right)-1) + " " + right
}

// Say styles text from anywhere as one safe line.
func Say(style lipgloss.Style, text string) string {
	if text == "" {
		return ""
	}
	return style.Render(safetext.Line(text))
}

// Faint is Say for what matters less.
func Faint(text string) string { return Say(theme.Faint, text) }

// Title is Say for a heading.
func Title(text string) string { return Say(theme.Title, text) }

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return p == "" }), Faint(" · "))
}

// Para wraps text from anywhere into safe, styled lines. No text is no lines.
func Para(style lipgloss.Style, text string, width int) []string {
	if text == "" {
		return nil
	}
	lines := strings.Split(ansi.Wrap(safetext.Block(text), max(1, width), ""), "\n")
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// Wrap breaks a line that is already styled and safe. No style runs on past the end of a line.
func Wrap(styled string, width int) []string {
	return strings.Split(cellbuf.Wrap(styled, max(1, width), ""), "\n")
}

// Hang is Para with a styled lead, which later lines are indented past.
func Hang(lead string, style lipgloss.Style, text string, width int) []string {
	lines := Para(style, text, width-Width(lead))
	for i := range lines {
		lines[i], lead = lead+lines[i], Spaces(Width(lead))
	}
	return lines
}

// Field is a named value in a column of them.
func Field(name, value string, width int) []string {
	return Hang(Fit(Faint(name), 10), theme.Text, value, width)
}

// Warn is a caution.
func Warn(text string, width int) []string {
	return Hang(theme.Ask.Render("! "), theme.Ask, text, width)
}

// Trouble shows an error: its cause, and then each thing to try.
func Trouble(err error, width int) []string {
	problem := advice.Of(err)
	lines := Hang(theme.Refuse.Render("✗ "), theme.Text, problem.Cause, width)
	for _, step := range problem.Steps {
		lines = append(lines, Hang(theme.Focus.Render("→ "), theme.Faint, step, width)...)
	}
	return lines
}

// Offer is a key and what it does, within a pane's text.
func Offer(key, text string, width int) []string {
	return Hang(theme.Focus.Bold(true).Render(key)+"  ", theme.Text, text, width)
}

// Met is a tick or a cross.
func Met(met bool) string {
	if met {
		return theme.Allow.Render("✓")
	}
	return theme.Refuse.Render("✗")
}

// Stack puts a blank line between the blocks that are not empty.
func Stack(blocks ...[]string) (lines []string) {
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

// Clip shortens lines to a height. It gives up blank lines first, and says so if that was not enough.
func Clip(lines []string, height int, more string) []string {
	if len(lines) > height {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" })
	}
	if len(lines) <= height {
		return lines
	}
	return append(lines[:max(0, height-1)], theme.Ask.Render("… "+more))
}
