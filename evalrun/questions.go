package evalrun

import (
	"slices"

	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Series is one probability over the labelled cases: a question's tracked one, or an option's.
type Series struct {
	Question int
	// Option is -1 for the tracked probability.
	Option        int
	Name          string
	Refuse, Allow []float64
}

// AUC is the chance that a refuse case scores above an allow case, or nil without both.
func (s Series) AUC() *float64 {
	if auc, ok := stats.AUC(s.Refuse, s.Allow); ok {
		return &auc
	}
	return nil
}

// SeriesOf lists, for each question, its tracked probability and then its options'.
func SeriesOf(r *rule.Rule, items []labeling.Item) []Series {
	var all []Series
	for q, question := range r.Questions {
		for option := -1; option < len(question.Options); option++ {
			s := Series{Question: q, Option: option, Name: question.Name}
			if option >= 0 {
				s.Name = question.Options[option]
			}
			for i := range items {
				if item := &items[i]; item.Readings.Complete() {
					s.add(item.Label, item.Readings[q])
				}
			}
			all = append(all, s)
		}
	}
	return all
}

func (s *Series) add(label labeling.Label, reading rule.Reading) {
	p := reading.P
	if s.Option >= 0 {
		p = reading.Mean[s.Option]
	}
	switch label {
	case labeling.Refuse:
		s.Refuse = append(s.Refuse, p)
	case labeling.Allow:
		s.Allow = append(s.Allow, p)
	}
}

// Figures describe one series in a report.
type Figures struct {
	AUC *float64 `json:"auc"`
	P10 *float64 `json:"p10"`
	P90 *float64 `json:"p90"`
	// Options matter for a choice, whose tracked probability says how sure it was, not of what.
	Options map[string]Figures `json:"options,omitempty"`
}

func questionFigures(r *rule.Rule, items []labeling.Item) map[string]Figures {
	questions := map[string]Figures{}
	for _, s := range SeriesOf(r, items) {
		f, q := Figures{AUC: s.AUC()}, r.Questions[s.Question]
		if values := slices.Concat(s.Refuse, s.Allow); len(values) > 0 {
			f.P10, f.P90 = new(stats.Quantile(values, 0.1)), new(stats.Quantile(values, 0.9))
		}
		if s.Option >= 0 {
			questions[q.Name].Options[s.Name] = f
			continue
		}
		if q.IsChoice() {
			f.Options = map[string]Figures{}
		}
		questions[q.Name] = f
	}
	return questions
}

// LetThrough names the questions to blame for an allowed call: those that would have stopped it
// by being unknown. Where no one alone would, it names every question that was answered firmly.
func LetThrough(r *rule.Rule, bands []rule.Band, readings rule.Readings) []string {
	var alone, firm []string
	for i, reading := range readings {
		doubted := slices.Clone(readings)
		if doubted[i].Known = false; r.Value(doubted, bands, nil) != rule.F {
			alone = append(alone, r.Questions[i].Name)
		}
		if !reading.Undecided(bands[i]) {
			firm = append(firm, r.Questions[i].Name)
		}
	}
	if alone != nil {
		return alone
	}
	return firm
}
