// Package theme holds every colour of the studio, named by role. Colour never carries a meaning
// alone: whoever draws with a role also gives it a word or a glyph. It is not public API.
package theme

import "github.com/charmbracelet/lipgloss"

// Text colours keep a contrast of 4.5:1 on white and on near-black.
var (
	grey   = lipgloss.AdaptiveColor{Light: "#636C76", Dark: "#8F98A5"}
	line   = lipgloss.AdaptiveColor{Light: "#B4BCC6", Dark: "#4A5261"}
	violet = lipgloss.AdaptiveColor{Light: "#7440D6", Dark: "#B69CFF"}
	green  = lipgloss.AdaptiveColor{Light: "#177A37", Dark: "#5FD38D"}
	red    = lipgloss.AdaptiveColor{Light: "#C8202F", Dark: "#FF7480"}
	amber  = lipgloss.AdaptiveColor{Light: "#946200", Dark: "#F0BE5A"}
	cyan   = lipgloss.AdaptiveColor{Light: "#06708F", Dark: "#5CCFE6"}
	blue   = lipgloss.AdaptiveColor{Light: "#0B5CC4", Dark: "#7FB4FF"}
	pink   = lipgloss.AdaptiveColor{Light: "#B3247F", Dark: "#FF8FD0"}
	orange = lipgloss.AdaptiveColor{Light: "#A84A00", Dark: "#FFAB70"}

	row       = lipgloss.AdaptiveColor{Light: "#EDE9FA", Dark: "#2F2C45"}
	greenWash = lipgloss.AdaptiveColor{Light: "#D7F7DF", Dark: "#17402A"}
	redWash   = lipgloss.AdaptiveColor{Light: "#FFE4E4", Dark: "#4F1D25"}
)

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
