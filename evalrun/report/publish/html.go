package publish

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// page is what the template draws.
type page struct {
	*trial.Result
	Style template.CSS
	Words rule.Words
	// Pinned is the pin that this run earned, while there is one.
	Pinned *trial.Pinned
	// Attempts are all of the lineage's, later ones too.
	Attempts []trial.Attempt
	Plots    []plot
	Groups   []group
}

// group is a finding with its calls. Without the run's cases it has none.
type group struct {
	trial.Finding
	// Open are the faults that show at once, and Folded the rest.
	Open, Folded []fault
}

// fault is a case that the rule got wrong.
type fault struct {
	ID, Kind  string
	Text, Cwd string
	Answers   []string
}

// HTML is one page, with no script and nothing to fetch, that holds a run's evidence and what
// has become of it since.
func HTML(scorer *score.Scorer, res *trial.Result) ([]byte, error) {
	p := page{
		Result: res,
		Style:  template.CSS(pageCSS),
		Words:  res.Rule.Words(),
		Plots:  plots(res),
		Groups: groups(res),
	}
	pins, err := trial.Pins(scorer, "")
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(pins, func(p trial.Pinned) bool { return p.EvalRunID == res.EvalRunID }); i >= 0 {
		p.Pinned = &pins[i]
	}
	p.Attempts, err = trial.Attempts(scorer.Book)
	if err != nil {
		return nil, err
	}
	t := template.Must(template.New("page").Funcs(template.FuncMap{
		"tick": tick, "percent": measure.Percent, "mistake": trial.MistakeTitle, "formula": measure.Formula,
		"band": measure.DescribeBand, "count": measure.Count, "join": strings.Join,
		"met": func(m *bool) bool { return m != nil && *m }, "interval": intervalOf, "capital": capital,
	}).Parse(pageHTML))
	var out bytes.Buffer
	err = t.Execute(&out, p)
	// The template keeps text from being markup; this keeps any of it from hiding or reordering itself.
	return []byte(safetext.Block(out.String())), err
}

// WriteHTML writes the page to a file.
func WriteHTML(scorer *score.Scorer, res *trial.Result, path string) error {
	data, err := HTML(scorer, res)
	if err != nil {
		return err
	}
	return Write(path, data)
}

// mostOpen is how many calls of a finding are not folded away.
const mostOpen = 3

func groups(res *trial.Result) (all []group) {
	for _, f := range res.Findings {
		var faults []fault
		for _, c := range res.Examples(f) {
			faults = append(faults, fault{c.Title(), c.Mistake(), callText(c), c.Cwd, answers(res.Rule, c.Answer)})
		}
		open := min(mostOpen, len(f.Cases), len(faults))
		all = append(all, group{f, faults[:open], faults[open:]})
	}
	return all
}

func answers(r *rule.Rule, a judge.Answer) (texts []string) {
	if a.Opinion != nil {
		texts = append(texts, fmt.Sprintf("learned score %.3f", a.Opinion.P()))
	}
	for i, reading := range a.Readings {
		if q := r.Questions[i]; q.IsChoice() {
			texts = append(texts, fmt.Sprintf("%s: %s %.3f",
				q.Name, q.Options[reading.Top()], reading.Mean[reading.Top()]))
		} else {
			texts = append(texts, fmt.Sprintf("%s %.3f", q.Name, reading.P))
		}
	}
	return texts
}
