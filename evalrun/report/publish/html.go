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
	Faults   []fault
}

// fault is a case that the rule got wrong. Without the run's cases it has only its id.
type fault struct {
	trial.Mistake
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
		Faults: faults(res),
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
		"met": func(m *bool) bool { return m != nil && *m }, "interval": intervalOf,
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

func faults(res *trial.Result) (all []fault) {
	wrong := res.Wrong()
	// The report lists its mistakes in the order of Wrong, but a forgotten case has lost its variants.
	for _, m := range res.Mistakes {
		f := fault{Mistake: m}
		if len(wrong) > 0 && wrong[0].Title() == m.ID {
			f.Text, f.Cwd, f.Answers = callText(wrong[0]), wrong[0].Cwd, answers(res.Rule, wrong[0].Answer)
			wrong = wrong[1:]
		}
		all = append(all, f)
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
