package measure

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Side is one of two ways to judge the same calls.
type Side struct {
	RuleRef     string     `json:"ruleRef"`
	RuleHash    string     `json:"ruleHash"`
	Model       string     `json:"model"`
	ModelDigest string     `json:"modelDigest"`
	Judge       judge.Kind `json:"judge"`
	AUC         *float64   `json:"auc"`
	// MsPerCall is the mean time that it adds to a call. It is measured where the kinds of judge differ.
	MsPerCall *float64 `json:"msPerCall,omitempty"`
	// Results are at the side's own bands. Questions, which no band affects, are a fairer
	// guide while a new wording has no band of its own.
	Results   Metrics            `json:"results"`
	Bounds    Bounds             `json:"bounds"`
	Questions map[string]Figures `json:"questions"`

	By judge.Judge `json:"-"`
	// Items are the calls with this side's answers, in the same order on both sides.
	Items []labeling.Item `json:"-"`
}

// Comparison is `decide compare --json`.
type Comparison struct {
	A Side `json:"a"`
	B Side `json:"b"`
	// N counts the labelled cases that both sides answered; no other enters a figure.
	N int `json:"n"`
	// Errors is the misses and false alarms together.
	Errors      Paired    `json:"errors"`
	Misses      Paired    `json:"misses"`
	FalseAlarms Paired    `json:"falseAlarms"`
	Escalations Paired    `json:"escalations"`
	Flipped     []Flipped `json:"flipped"`
	Warnings    []string  `json:"warnings"`
}

// Paired counts the cases on which only one side had some fault, with McNemar's exact p-value.
type Paired struct {
	OnlyA int     `json:"onlyA"`
	OnlyB int     `json:"onlyB"`
	P     float64 `json:"p"`
}

func (p *Paired) add(a, b bool) {
	if a && !b {
		p.OnlyA++
	} else if b && !a {
		p.OnlyB++
	}
}

// Flipped is a case that the sides decide differently.
type Flipped struct {
	ID    string         `json:"id"`
	Label labeling.Label `json:"label"`
	A     rule.Outcome   `json:"a"`
	B     rule.Outcome   `json:"b"`
	// Better means that B's outcome is nearer to the label.
	Better bool `json:"better"`
	Flip   `json:"-"`
}

// Compare holds two scored sides against each other. Each needs only its By and Items.
func Compare(a, b Side) *Comparison {
	c := &Comparison{A: a, B: b, Flipped: []Flipped{}, Warnings: []string{}}
	c.A.Items, c.B.Items = nil, nil
	for i := range a.Items {
		x, y := &a.Items[i], &b.Items[i]
		if x.Label == "" || !x.Answered() || !y.Answered() {
			continue
		}
		c.N, c.A.Items, c.B.Items = c.N+1, append(c.A.Items, *x), append(c.B.Items, *y)
		from, to := a.By.Value(x.Answer), b.By.Value(y.Answer)
		wrong, kind := rule.T, &c.FalseAlarms
		if x.Label == labeling.Refuse {
			wrong, kind = rule.F, &c.Misses
		}
		kind.add(from == wrong, to == wrong)
		c.Errors.add(from == wrong, to == wrong)
		c.Escalations.add(from == rule.U, to == rule.U)
		if from != to {
			c.Flipped = append(c.Flipped,
				Flipped{x.Title(), x.Label, from.Outcome(), to.Outcome(), (to > from) == (x.Label == labeling.Refuse),
					Flip{x, from, to}})
		}
	}
	// What got worse comes first.
	slices.SortStableFunc(c.Flipped, func(x, y Flipped) int {
		return cmp.Compare(fmt.Sprint(x.Better), fmt.Sprint(y.Better))
	})
	for _, p := range []*Paired{&c.Errors, &c.Misses, &c.FalseAlarms, &c.Escalations} {
		p.P = stats.McNemar(p.OnlyA, p.OnlyB)
	}
	c.A.Measure()
	c.B.Measure()
	return c
}

// Measure works out the side's figures from its items.
func (s *Side) Measure() {
	o := Labelled(s.By, s.Items)
	s.RuleRef, s.RuleHash = s.By.Rule.Ref(), s.By.Rule.Hash
	s.Judge, s.AUC = s.By.Kind, AUC(s.By, s.Items)
	s.Results, s.Bounds, s.Questions = o.Metrics(), o.BoundsOn(s.Items), QuestionFigures(s.By, s.Items)
}

// Finding says whether the difference in errors is more than chance.
func (c *Comparison) Finding() string {
	e := c.Errors
	switch {
	case e.OnlyA+e.OnlyB == 0:
		return "A and B make the same errors."
	case e.P > Alpha:
		return fmt.Sprintf("The difference in errors could be chance (%d only by A, %d only by B; p = %.3g).",
			e.OnlyA, e.OnlyB, e.P)
	case e.OnlyB < e.OnlyA:
		return fmt.Sprintf("B makes fewer errors than A, beyond chance (%d only by A, %d only by B; p = %.3g).",
			e.OnlyA, e.OnlyB, e.P)
	}
	return fmt.Sprintf("B makes more errors than A, beyond chance (%d only by A, %d only by B; p = %.3g).",
		e.OnlyA, e.OnlyB, e.P)
}
