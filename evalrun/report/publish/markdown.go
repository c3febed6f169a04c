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

// A CI system caps the size of a summary, so it lists this many calls, each cut to this length.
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
	fmt.Fprintf(out, "| | Measure | Measured | %s | Mark |\n|---|---|---|---|---|\n", res.BoundsTitle())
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
	for _, fact := range res.Facts(w) {
		fmt.Fprintf(out, "- %s: %s\n", capital(fact.Name), code(fact.Text))
	}
	for _, a := range res.EarlierAttempts {
		fmt.Fprintf(out, "- Earlier: %s\n", a)
	}
	markdownFindings(out, res)
	out.WriteString("\n")
}

// markdownFindings shows one call for each case of a finding, while there is room.
func markdownFindings(out *bytes.Buffer, res *trial.Result) {
	findings := res.Findings[:min(mostMistakes, len(res.Findings))]
	for _, f := range findings {
		fmt.Fprintf(out, "- **%s**, from %s: %s\n", f.Title(), f.Cause.Title(), code(f.Why))
		shown := res.Examples(f)
		shown = shown[:min(len(shown), len(f.Cases), mostMistakes/len(findings))]
		for _, c := range shown {
			text := callText(c)
			if cut := canon.CutRunes(text, mostRunes); cut != text {
				text = cut + "…"
			}
			fmt.Fprintf(out, "  - %s: %s\n", code(c.Title()), code(text))
		}
		if more := len(f.Cases) - len(shown); more > 0 {
			fmt.Fprintf(out, "  - and %d more\n", more)
		}
	}
	if more := len(res.Findings) - len(findings); more > 0 {
		fmt.Fprintf(out, "- and %s\n", measure.Count(more, "more finding"))
	}
	if res.Verdict() != "failed" {
		return
	}
	for _, f := range res.Steps() {
		fmt.Fprintf(out, "- Next: %s\n", code(f.Next))
	}
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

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
