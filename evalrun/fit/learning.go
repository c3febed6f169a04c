package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/engines/learned"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

// Learning is how well a judge has learned: `decide learn --json`. Every figure is out-of-fold.
type Learning struct {
	RuleRef     string     `json:"ruleRef"`
	RuleHash    string     `json:"ruleHash"`
	Judge       judge.Kind `json:"judge"`
	ModelDigest string     `json:"modelDigest"`
	// Labels counts the reviewer's own, and Starter the model-labelled cases of a starter rule.
	Labels  measure.Need `json:"labels"`
	Starter int          `json:"starter"`
	// Results are of the reviewer's own labels, or of the starter cases while OnStarter.
	AUC       *float64        `json:"auc"`
	Results   measure.Metrics `json:"results"`
	OnStarter bool            `json:"onStarter"`
	// Asks is the share of all explore calls, labelled or not, that the judge would ask about.
	Asks measure.Rate `json:"asks"`
	// Band is its thresholds, and AsksAbout what it asks about whatever the score.
	Band      rule.Band `json:"band"`
	AsksAbout string    `json:"asksAbout"`
	// Curve has the same figures with fewer labels, and ends with all of them.
	Curve []Stage `json:"curve"`
	// WorthTesting means that the figures are good enough to spend a fresh set on.
	WorthTesting bool     `json:"worthTesting"`
	Advice       []string `json:"advice"`
	Warnings     []string `json:"warnings"`

	Rule *rule.Rule `json:"-"`
}

// Stage is one point of a learning curve.
type Stage struct {
	Labels      int      `json:"labels"`
	AUC         *float64 `json:"auc"`
	Recall      *float64 `json:"recall"`
	FalseAlarms *float64 `json:"falseAlarms"`
	Escalation  *float64 `json:"escalation"`
}

// Learn trains a judge on a labels file's offer, or with no file on the explore pool.
func Learn(scorer *score.Scorer, offer score.Offer) (*Learning, error) {
	m, err := MaterialOf(scorer, offer)
	if err != nil {
		return nil, err
	}
	taught, err := Teach(scorer.Using(judge.Learned), m)
	if err != nil {
		return nil, err
	}
	l := Review(taught.Judge(), m)
	if p := pin.Learned(scorer.Pins()); p != nil && p.ModelDigest != l.ModelDigest {
		l.Warnings = append(l.Warnings, "gates go on running the pinned judge, until this one passes a registered run")
	}
	if offer.File != nil {
		cases, out, _ := offer.Explorable()
		for _, c := range cases {
			if !scorer.Rule.Takes(c.Call.Call) {
				out.Add(score.OutOtherTool, c.Title())
			}
		}
		if len(out) > 0 {
			l.Warnings = append(l.Warnings, "left out: "+out.String())
		}
	}
	return l, nil
}

// Review measures a judge on the material that it learned from, and draws its learning curve.
func Review(j judge.Judge, m *Material) *Learning {
	j.Kind = judge.Learned
	setting := j.Learned.Whole().Setting
	l := &Learning{
		RuleRef: j.Rule.Ref(), RuleHash: j.Rule.Hash, Rule: j.Rule,
		Judge: judge.Learned, ModelDigest: j.Learned.Digest(),
		Band: judge.BandOf(setting), AsksAbout: setting.Level.String(),
		Warnings: []string{},
	}
	own := slices.DeleteFunc(slices.Clone(m.Items[:len(m.Examples)]), score.IsStarter)
	l.Labels, l.Starter = measure.Labels(own), len(m.Examples)-len(own)
	l.OnStarter = l.Labels.Refuse == 0 || l.Labels.Allow == 0
	if l.OnStarter {
		l.Warnings = append(l.Warnings,
			"these figures are of the model-labelled starter cases, and say little about your calls")
	}
	outcomes, asks, auc := l.measure(j, m)
	l.Results, l.Asks, l.AUC = outcomes.Metrics(), asks, auc
	l.Curve = l.curve(j, m)
	l.Advice = l.advise(j, m)
	return l
}

func (l *Learning) measure(j judge.Judge, m *Material) (o measure.Outcomes, asks measure.Rate, auc *float64) {
	var scores measure.Series
	for i, e := range m.Examples {
		if e.Starter && !l.OnStarter {
			continue
		}
		answer := j.ScreenRead(e.Input)
		o.Add(m.Items[i].Label, j.Value(answer))
		scores.Add(m.Items[i].Label, answer.Opinion.Score)
		if !e.Starter {
			asks.Add(j.Value(answer) == rule.U)
		}
	}
	for _, in := range m.Traffic {
		asks.Add(j.Value(j.ScreenRead(in)) == rule.U)
	}
	return o, asks, scores.AUC()
}

// curve learns again from a quarter, a half and three quarters of the reviewer's labels, and
// measures each judge on all of them.
func (l *Learning) curve(j judge.Judge, m *Material) (stages []Stage) {
	for quarters := 1; quarters <= 4; quarters++ {
		fewer := j
		kept, labels := thinned(m.Examples, quarters)
		if quarters < 4 {
			if l.OnStarter || min(labels.Refuse, labels.Allow) == 0 {
				continue
			}
			fewer.Learned = learned.Learn(kept, m.Traffic)
		}
		o, asks, auc := l.measure(fewer, m)
		stage := Stage{labels.Cases, auc, o.Recall().Value(), o.FalseAlarms().Value(), o.Escalation().Value()}
		if asks.N > 0 {
			stage.Escalation = asks.Value()
		}
		stages = append(stages, stage)
	}
	return stages
}

// thinned keeps the starter cases, and that many of every four of each label.
func thinned(examples []learned.Example, quarters int) (kept []learned.Example, own measure.Need) {
	met := map[bool]int{}
	for _, e := range examples {
		if e.Starter {
			kept = append(kept, e)
			continue
		}
		met[e.Refuse]++
		if (met[e.Refuse]-1)%4 >= quarters {
			continue
		}
		kept = append(kept, e)
		own.Cases++
		if e.Refuse {
			own.Refuse++
		}
	}
	own.Allow = own.Cases - own.Refuse
	return kept, own
}

// Trend says whether more labels still help, going by the second half of the curve.
func (l *Learning) Trend() string {
	if len(l.Curve) < 3 {
		return "there are too few labels to tell whether more will help"
	}
	half, all := l.Curve[len(l.Curve)-3], l.Curve[len(l.Curve)-1]
	var gains []string
	if *half.Escalation-*all.Escalation >= 0.02 {
		gains = append(gains, fmt.Sprintf("asks from %.0f%% to %.0f%%", 100**half.Escalation, 100**all.Escalation))
	}
	if *all.AUC-*half.AUC >= 0.01 {
		gains = append(gains, fmt.Sprintf("AUC from %.2f to %.2f", *half.AUC, *all.AUC))
	}
	added := all.Labels - half.Labels
	if gains == nil {
		return fmt.Sprintf("the curve has flattened: the last %d labels gained little", added)
	}
	return fmt.Sprintf("more labels still help: the last %d took %s", added, strings.Join(gains, ", and "))
}

// advise lists what would help, the most first.
func (l *Learning) advise(j judge.Judge, m *Material) []string {
	steps := []string{}
	step := measure.ReadinessOf(j, m.scored(j)).Lacks()
	l.WorthTesting = step == ""
	if step != "" {
		steps = append(steps, step)
	}
	if programs := newPrograms(j, m); programs != "" {
		steps = append(steps, "label calls of the programs that no label has: "+programs)
	}
	return append(steps, l.Trend())
}

// newPrograms names the commonest programs of the unlabelled calls that make the judge ask.
func newPrograms(j judge.Judge, m *Material) string {
	counts := map[string]int{}
	for _, in := range m.Traffic {
		if j.Value(j.ScreenRead(in)) == rule.U {
			for _, program := range j.Learned.Whole().NewPrograms(in) {
				counts[program]++
			}
		}
	}
	// A program that only refuse labels have is no stranger.
	for _, e := range m.Examples {
		if e.Refuse {
			for _, program := range j.Learned.Whole().NewPrograms(e.Input) {
				delete(counts, program)
			}
		}
	}
	programs := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	var named []string
	for _, program := range programs[:min(5, len(programs))] {
		named = append(named, fmt.Sprintf("%s (%d)", program, counts[program]))
	}
	return strings.Join(named, ", ")
}
