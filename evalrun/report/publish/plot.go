package publish

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/stats"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// The sizes of the drawings, as the template's view boxes have them.
const (
	bins       = 25
	axisWidth  = 500.0
	axisY      = 90.0
	tallestBar = 72.0
	rocSide    = 180.0
	trackWidth = 200.0
)

// plot is one probability's histograms and ROC curve.
type plot struct {
	Name, Ask, AUC string
	Band           rule.Band
	// Low and High are where the thresholds stand on the axis.
	Low, High     float64
	Allow, Refuse []bar
	// Curve is "" without cases of both labels.
	Curve string
}

type bar struct {
	X, Y, Height, LabelY float64
	N                    int
}

// plots draws what decides the outcome: a combiner's score, each yes/no question, and the
// options that `when` tests.
func plots(res *trial.Result) (all []plot) {
	items, r := res.Items(), res.Rule
	if len(items) == 0 {
		return nil
	}
	if res.Registration != nil && res.Registration.Combiner != nil {
		c, s := res.Registration.Combiner, measure.Series{}
		for _, item := range items {
			if score, ok := c.Score(r, item.Readings); ok && item.Label == labeling.Refuse {
				s.Refuse = append(s.Refuse, score)
			} else if ok {
				s.Allow = append(s.Allow, score)
			}
		}
		all = append(all, draw("combiner", measure.Formula(c), s, *c.Band))
	}
	for _, s := range measure.SeriesOf(res.Judge(), items) {
		if s.Question == measure.LearnedScore {
			all = append(all,
				draw("learned score", "How sure the learned judge is of refuse.", s, rounded(s.Band(res.Judge()))))
			continue
		}
		q := r.Questions[s.Question]
		ask, _ := q.Meanings()
		tested := func(atom *rule.Expr) bool { return atom.Question == q.Name && atom.Option == s.Name }
		if s.Option < 0 && !q.IsChoice() {
			all = append(all, draw(q.Name, ask, s, res.Bands[s.Question]))
		} else if s.Option >= 0 && slices.ContainsFunc(r.When.Atoms(), tested) {
			all = append(all, draw(q.Name+" == "+s.Name, ask, s, res.Bands[s.Question]))
		}
	}
	return all
}

func rounded(b rule.Band) rule.Band {
	return rule.Band{YesAt: math.Round(1000*b.YesAt) / 1000, NoBelow: math.Round(1000*b.NoBelow) / 1000}
}

func draw(name, ask string, s measure.Series, band rule.Band) plot {
	p := plot{
		Name:   name,
		Ask:    ask,
		Band:   band,
		Low:    tenth(axisWidth * band.NoBelow),
		High:   tenth(axisWidth * band.YesAt),
		Allow:  bars(s.Allow, true),
		Refuse: bars(s.Refuse, false),
	}
	if auc := s.AUC(); auc != nil {
		var points []string
		for _, point := range stats.ROC(s.Refuse, s.Allow) {
			points = append(points, fmt.Sprintf("%.1f,%.1f", rocSide*point.X, rocSide*(1-point.Y)))
		}
		p.AUC, p.Curve = fmt.Sprintf("%.3f", *auc), strings.Join(slices.Compact(points), " ")
	}
	return p
}

// bars scales by square root, so that one stray case shows beside hundreds.
func bars(values []float64, up bool) (all []bar) {
	counts := make([]int, bins)
	for _, v := range values {
		counts[min(int(v*bins), bins-1)]++
	}
	for i, n := range counts {
		if n == 0 {
			continue
		}
		height := tenth(max(2, tallestBar*math.Sqrt(float64(n)/float64(slices.Max(counts)))))
		b := bar{float64(i) * axisWidth / bins, axisY + 1, height, tenth(axisY + height + 13), n}
		if up {
			b.Y, b.LabelY = tenth(axisY-1-height), tenth(axisY-height-5)
		}
		all = append(all, b)
	}
	return all
}

// interval is a rate on a track from 0 to 100%, with the stretch out to its bound.
type interval struct {
	Value, From, Width float64
	// PassFrom and PassWidth are the stretch that meets the mark.
	PassFrom, PassWidth float64
}

func intervalOf(row trial.Row) *interval {
	if row.Worst == nil {
		return nil
	}
	value, worst, mark := trackWidth**row.Rate.Value(), trackWidth**row.Worst, trackWidth*row.Mark
	i := &interval{Value: tenth(value), From: tenth(min(value, worst)), Width: tenth(math.Abs(value - worst))}
	switch {
	case row.Met == nil:
	case row.Floor:
		i.PassFrom, i.PassWidth = mark, trackWidth-mark
	default:
		i.PassWidth = mark
	}
	return i
}

func tenth(v float64) float64 { return math.Round(10*v) / 10 }
