// Package theme holds every colour of the studio, named by role. Colour never carries a meaning
// alone: whoever draws with a role also gives it a word or a glyph. It is not public API.
package theme

import (
	"fmt"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Text colours keep a contrast of 4.5:1 on white and on near-black.
var (
	grey   = colour("#636C76", "#8F98A5", "")
	line   = colour("#B4BCC6", "#4A5261", "")
	violet = colour("#7440D6", "#B69CFF", "5")
	green  = colour("#177A37", "#5FD38D", "2")
	red    = colour("#C8202F", "#FF7480", "1")
	amber  = colour("#946200", "#F0BE5A", "3")
	cyan   = colour("#06708F", "#5CCFE6", "6")
	blue   = colour("#0B5CC4", "#7FB4FF", "4")
	pink   = colour("#B3247F", "#FF8FD0", "5")
	orange = colour("#A84A00", "#FFAB70", "3")

	row       = lipgloss.AdaptiveColor{Light: "#EDE9FA", Dark: "#2F2C45"}
	greenWash = colour("#D7F7DF", "#17402A", "")
	redWash   = colour("#FFE4E4", "#4F1D25", "")
)

// colour has a shade for each background, and the entry of the terminal's own palette that stands
// in for both. With "" there, text keeps the terminal's colour.
func colour(light, dark, palette string) lipgloss.TerminalColor {
	shade := func(hex string) lipgloss.CompleteColor {
		nearest := fmt.Sprint(int(termenv.ANSI256.Color(hex).(termenv.ANSI256Color)))
		return lipgloss.CompleteColor{TrueColor: hex, ANSI256: nearest, ANSI: palette}
	}
	return lipgloss.CompleteAdaptiveColor{Light: shade(light), Dark: shade(dark)}
}

// Roles of the screen.
var (
	// Text is the terminal's own foreground, which its owner chose to be readable.
	Text   = lipgloss.NewStyle()
	Faint  = Text.Foreground(grey)
	Border = Text.Foreground(line)
	// Focus is the accent: the focused pane's border, keys, the thing that arrows move.
	Focus = Text.Foreground(violet)
	Title = Text.Bold(true)
	// Selected is the background of the row under the cursor.
	Selected = Text.Background(row)
	// Tab is the step that is showing.
	Tab = Focus.Background(row).Bold(true)
	// Danger marks a control or hidden character that was made visible.
	Danger = Text.Foreground(pink).Reverse(true)
)

// Roles of outcomes and pools.
var (
	Allow  = Text.Foreground(green)
	Refuse = Text.Foreground(red)
	Ask    = Text.Foreground(amber)
	Fresh  = Text.Foreground(cyan)
)

// Roles of shell and JSON syntax. None is red or green, so that syntax never suggests a label.
var (
	Command  = Text.Foreground(blue).Bold(true)
	Keyword  = Text.Foreground(violet).Bold(true)
	Operator = Text.Foreground(pink)
	Flag     = Text.Foreground(violet)
	String   = Text.Foreground(cyan)
	Variable = Text.Foreground(orange)
	Comment  = Faint.Italic(true)
	Key      = Text.Foreground(blue)
	Literal  = Text.Foreground(orange)
	Path     = Text.Foreground(blue).Bold(true)
)

// Roles of a diff. A span is the part of a line that changed.
var (
	Added       = Text.Foreground(green)
	Removed     = Text.Foreground(red)
	AddedSpan   = Added.Background(greenWash).Bold(true)
	RemovedSpan = Removed.Background(redWash).Bold(true)
)
