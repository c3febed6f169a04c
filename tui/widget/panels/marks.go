package panels

import (
	"fmt"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

// Marks is a run's measures against their marks. While it runs, none is met or failed yet.
func Marks(r *trial.Report, running bool, width int) []string {
	columns := func(mark, title, figure, bound, want string) string {
		return draw.Cut(mark+" "+draw.Fit(title, 19)+draw.Fit(figure, 17)+draw.Fit(bound, 14)+want, width)
	}
	lines := []string{columns(" ", "", draw.Faint("measured"), draw.Faint(r.Confidence()+" sure"), draw.Faint("mark"))}
	for _, row := range r.Rows() {
		mark := " "
		if row.Met != nil && running {
			mark = draw.Faint("·")
		} else if row.Met != nil {
			mark = draw.Met(*row.Met)
		}
		lines = append(lines,
			columns(mark, row.Title, draw.Title(row.Figure()), draw.Faint(row.Bound()), draw.Faint(row.Want())))
	}
	return lines
}

// Context is what a reader needs beside a run's marks.
func Context(r *trial.Report, d *evalrun.Desk, width int) (lines []string) {
	for _, fact := range r.Facts(d.Rule.Words()) {
		lines = append(lines, draw.Field(fact.Name, fact.Text, width)...)
	}
	for _, warning := range r.Warnings {
		lines = append(lines, draw.Warn(warning, width)...)
	}
	for _, a := range r.EarlierAttempts {
		lines = append(lines, draw.Field("earlier", a.String(), width)...)
	}
	return lines
}

// Verdict is a run's result in one line.
func Verdict(r *trial.Report) string {
	word := theme.Refuse.Bold(true).Render("✗ Failed")
	if r.Incomplete {
		word = theme.Ask.Bold(true).Render("! Incomplete")
	} else if r.Passed {
		word = theme.Allow.Bold(true).Render("✓ Passed")
	}
	return draw.Dotted(word, draw.Faint(fmt.Sprint("attempt ", r.Attempt)), draw.Faint(string(r.Standard)+" standard"))
}

// Details is the whole of a run's report.
func Details(r trial.Report, d *evalrun.Desk) *dialog.Page {
	return &dialog.Page{Title: r.EvalRunID, Lines: func(w int) []string {
		return draw.Stack([]string{Verdict(&r)}, Marks(&r, r.Incomplete, w), Context(&r, d, w))
	}}
}

// Cautions counts a run's warnings, for a pane that may have no room for them.
func Cautions(r *trial.Report) string {
	if len(r.Warnings) == 0 {
		return ""
	}
	return theme.Ask.Render("! " + measure.Count(len(r.Warnings), "caution") + ": d")
}
