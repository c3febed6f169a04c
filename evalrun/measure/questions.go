package measure

import (
	"slices"

	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Series is one probability over the labelled cases: a question's tracked one, or an option's.
type Series struct {
	// Question is LearnedScore for a learned judge's score.
	Question int
	// Option is -1 for the tracked probability.
	Option        int
	Name          string
	Refuse, Allow []float64
}

// LearnedScore stands in a Series for the question that it does not have.
const LearnedScore = -1

// Band is what a judge holds the series against.
func (s Series) Band(j judge.Judge) rule.Band {
	switch {
	case s.Question != LearnedScore:
		return j.Bands[s.Question]
	case j.Learned == nil:
		return rule.DefaultBand
	}
	return judge.BandOf(j.Learned.Whole().Setting)
}

// AUC is the chance that a refuse case scores above an allow case, or nil without both.
func (s Series) AUC() *float64 {
	if auc, ok := stats.AUC(s.Refuse, s.Allow); ok {
		return &auc
	}
	return nil
}

// SeriesOf lists, for each question that a model is asked, its tracked probability and then its
// options'. A learned score comes last.
func SeriesOf(j judge.Judge, items []labeling.Item) (all []Series) {
	if j.Kind.Asks() {
		all = questionSeries(j.Rule, items)
	}
	if !j.Kind.Learns() {
		return all
	}
	s := Series{Question: LearnedScore, Option: -1, Name: judge.ScoreName}
	for i := range items {
		item := &items[i]
		if item.Opinion != nil && counts(j, item) {
			s.Add(item.Label, item.Opinion.P())
		}
	}
	return append(all, s)
}

func questionSeries(r *rule.Rule, items []labeling.Item) (all []Series) {
	for q, question := range r.Questions {
		for option := -1; option < len(question.Options); option++ {
			s := Series{Question: q, Option: option, Name: question.Name}
			if option >= 0 {
				s.Name = question.Options[option]
			}
			for i := range items {
				item := &items[i]
				switch {
				case !item.Readings.Complete():
				case option >= 0:
					s.Add(item.Label, item.Readings[q].Mean[option])
				default:
					s.Add(item.Label, item.Readings[q].P)
				}
			}
			all = append(all, s)
		}
	}
	return all
}

// AUC is that of the judge as a whole, or nil without both labels.
func AUC(j judge.Judge, items []labeling.Item) *float64 {
	var s Series
	for i := range items {
		score, ok := j.Score(items[i].Answer)
		if ok && counts(j, &items[i]) {
			s.Add(items[i].Label, score)
		}
	}
	return s.AUC()
}

// Add takes in one labelled score.
func (s *Series) Add(label labeling.Label, p float64) {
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

// QuestionFigures gives each question's figures, by its name.
func QuestionFigures(j judge.Judge, items []labeling.Item) map[string]Figures {
	questions := map[string]Figures{}
	for _, s := range SeriesOf(j, items) {
		f := Figures{AUC: s.AUC()}
		if values := slices.Concat(s.Refuse, s.Allow); len(values) > 0 {
			f.P10, f.P90 = new(stats.Quantile(values, 0.1)), new(stats.Quantile(values, 0.9))
		}
		if s.Question == LearnedScore {
			questions[s.Name] = f
			continue
		}
		q := j.Rule.Questions[s.Question]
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
// It names none where a combiner decides.
func LetThrough(j judge.Judge, a judge.Answer) []string {
	if a.Settled {
		return []string{judge.ScoreName}
	}
	if j.Combiner != nil {
		return nil
	}
	r, bands, readings := j.Rule, j.Bands, a.Readings
	var alone, firm []string
	for i, reading := range readings {
		doubted := slices.Clone(readings)
		doubted[i].Known = false
		if r.Value(doubted, bands, nil) != rule.F {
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
