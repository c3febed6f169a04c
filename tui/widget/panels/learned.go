package panels

import (
	"fmt"
	"strings"

	"example.com/intutic/evalrun/report/term/callview"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

// longestExplained is the size past which a call is not read again for every frame.
const longestExplained = 16 << 10

// opinion is the learned score and its reasons: what was unfamiliar, and the words that pushed it.
func (c Call) opinion(names, width int) []string {
	if c.Opinion == nil {
		return nil
	}
	name := func(text string) string { return draw.Fit(draw.Faint(text), names) }
	gauge := chart.Gauge(c.Opinion.P(), judge.BandOf(c.Opinion.Setting), max(3, min(width-names-23, 30)))
	lines := []string{
		fmt.Sprintf("%s%s %s %s %.2f",
			name("learned"), draw.Faint("allow"), gauge, draw.Faint("refuse"), c.Opinion.P()),
	}
	if c.Judge.Learned == nil || len(c.Input) > longestExplained {
		return lines
	}
	reasons := c.Judge.Explain(c.Call.Call)
	if script, _ := c.Shell(); strings.Count(script, "\n") > 2 || len(script) > 3*width { // it may be out of sight
		lines = append(lines, draw.Cut(name("worst")+draw.Say(theme.Command, reasons.Command), width))
	}
	if len(reasons.Unfamiliar) > 0 {
		text := reasons.Unfamiliar[0]
		if more := len(reasons.Unfamiliar) - 1; more > 0 {
			text += fmt.Sprintf(", and %d more", more)
		}
		lines = append(lines, draw.Cut(name("new")+draw.Say(theme.Ask, text), width))
	}
	words := ""
	for _, push := range callview.Pushes(reasons) {
		if draw.Width(words+push) <= width-names {
			words += push + "  "
		}
	}
	if words != "" {
		lines = append(lines, name("why")+words)
	}
	return lines
}

// parts shows the rule's text, and the call as a learned judge reads it.
func (c Call) parts() *dialog.Page {
	return &dialog.Page{Title: "What the judge sees", Full: true, Lines: func(w int) []string {
		lines := []string{draw.Title("The call is as bad as the worst of these")}
		for _, part := range c.Parts() {
			if part.Program != "" {
				lines = append(lines, draw.Hang("· ", theme.Text, part.String(), w)...)
			}
			lines = append(lines, draw.Warn(part.Hidden, w)...)
		}
		return draw.Stack(Rule(c.Judge.Rule, w), lines)
	}}
}
