package panels

import (
	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/widget/draw"
)

// sideBySide sets those who would allow a call beside those who would refuse it, with their notes.
func sideBySide(r labeling.Review, width int) (lines []string) {
	half := (width - 3) / 2
	allow, refuse := r.Sides()
	left, right := side(theme.Allow, allow, half), side(theme.Refuse, refuse, half)
	rows := max(len(left), len(right))
	left = append(left, make([]string, rows-len(left))...)
	right = append(right, make([]string, rows-len(right))...)
	for i := range rows {
		lines = append(lines, draw.Fit(left[i], half)+theme.Border.Render(" │ ")+right[i])
	}
	return lines
}

func side(style lipgloss.Style, opinions []labeling.Opinion, width int) (lines []string) {
	for _, o := range opinions {
		lines = append(lines, draw.Cut(style.Render(string(o.Label))+"  "+draw.Faint(o.Reviewer), width))
		if o.Note != "" {
			lines = append(lines, draw.Para(theme.Text, "“"+o.Note+"”", width)...)
		}
	}
	return lines
}
