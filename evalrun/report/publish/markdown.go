package publish

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
)

// A CI system caps the size of a summary, so it lists this many mistakes, each cut to this length.
const (
	mostMistakes = 25
	mostRunes    = 400
)

// Markdown is a summary for a pull request or a CI job's page.
func Markdown(s *trial.Suite) []byte {
	var out bytes.Buffer
	for _, e := range s.Rules {
		verdict := "not measured"
		if e.Report != nil {
			verdict = e.Report.Verdict()
		}
		fmt.Fprintf(&out, "### %s %s: %s\n\n", tick(&e.Passed), code(e.Rule), verdict)
		if e.Error != nil {
			for _, line := range append([]string{e.Error.Cause}, e.Error.Steps...) {
				fmt.Fprintf(&out, "%s\n\n", code(line))
			}
		}
		if e.Result != nil {
			markdownResult(&out, e.Result)
		}
	}
	return out.Bytes()
}

func markdownResult(out *bytes.Buffer, res *trial.Result) {
	fmt.Fprintf(out, "Judge: %s, %s.\n\n", code(res.ModelName()), res.Kind())
	fmt.Fprintf(out, "| | Measure | Measured | %s sure it is | Mark |\n|---|---|---|---|---|\n", res.Confidence())
	for _, row := range res.Rows() {
		figure := row.Text
		if r := row.Rate; r != nil {
			figure = fmt.Sprintf("**%s** (%d/%d)", measure.Percent(r.Value()), r.K, r.N)
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s |\n", tick(row.Met), row.Title, figure, row.Bound(), row.Want())
	}
	w, o := res.Rule.Words(), res.Results.Outcomes
	fmt.Fprintf(out, "\n| Labelled | %s | %s | %s |\n|---|--:|--:|--:|\n", w.Refuse, w.Escalate, w.Allow)
	for i, t := range []measure.Three{o.Refuse, o.Allow} {
		fmt.Fprintf(out, "| %s | %d | %d | %d |\n", []string{"refuse", "allow"}[i], t.Refuse, t.Escalate, t.Allow)
	}
	out.WriteString("\n")
	for _, warning := range res.Warnings {
		fmt.Fprintf(out, "- Warning: %s\n", code(warning))
	}
	if left := res.LeftOut.String(); left != "" {
		fmt.Fprintf(out, "- Left out: %s\n", code(left))
	}
	for _, a := range res.EarlierAttempts {
		fmt.Fprintf(out, "- Earlier: %s\n", a)
	}
	wrong := res.Wrong()
	for _, c := range wrong[:min(mostMistakes, len(wrong))] {
		text := callText(c)
		if cut := canon.CutRunes(text, mostRunes); cut != text {
			text = cut + "…"
		}
		fmt.Fprintf(out, "- **%s** %s: %s\n", trial.MistakeTitle(c.Mistake()), code(c.Title()), code(text))
	}
	if len(wrong) > mostMistakes {
		fmt.Fprintf(out, "- and %d more\n", len(wrong)-mostMistakes)
	}
	out.WriteString("\n")
}

func tick(met *bool) string {
	switch {
	case met == nil:
		return ""
	case *met:
		return "✓"
	}
	return "✗"
}

// code puts text in a code span, where nothing is markup, between more backticks than it holds
// in a row. It must not go in a table, whose bars are read first.
func code(text string) string {
	text, fence := safetext.Line(text), "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
