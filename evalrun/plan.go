package evalrun

import (
	"cmp"
	"context"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
)

// Plan is what a registered run would take, and how it is likely to go.
type Plan struct {
	Standard measure.Standard `json:"standard"`
	Attempt  int              `json:"attempt"`
	// Have counts the fresh labels that the run would use, Need the fewest that can pass.
	Have    measure.Need  `json:"have"`
	Need    measure.Need  `json:"need"`
	More    measure.Need  `json:"more"`
	LeftOut score.LeftOut `json:"leftOut"`
	// Chance is that of passing the three rate marks with Have and More; nil with nothing explored.
	Chance *float64 `json:"chance"`
	// Options are the sizes that forgive 0, 1 and 2 misses.
	Options  []Option        `json:"options"`
	Explored measure.Metrics `json:"explored"`
	// Basis is the run that Explored comes from, or "" for the store's explore pool.
	Basis string `json:"basis,omitempty"`
	Model string `json:"model,omitempty"`
	// Prevalence is the share of refuse labels among calls that chance brought up.
	Prevalence measure.Rate `json:"prevalence"`
	// Unlabelled counts the fresh calls that are waiting for a label.
	Unlabelled int `json:"unlabelled"`
	// Effort is nil when nothing is left to do, or the stored calls will not do.
	Effort   *Effort   `json:"effort"`
	Shortage *Shortage `json:"shortage"`
}

// Option is one size of fresh set.
type Option struct {
	Misses int      `json:"misses"`
	Refuse int      `json:"refuse"`
	Chance *float64 `json:"chance"`
	// ToLabel is how many more fresh calls it takes to find the refuse cases, and Traffic how
	// many distinct calls must arrive beyond those stored. Both are nil with no refuse label to go by.
	ToLabel *int `json:"toLabel"`
	Traffic *int `json:"traffic"`
}

// Ready reports whether the run can start.
func (p *Plan) Ready() bool { return p.More.Cases == 0 }

// Plan looks ahead to the next attempt under a standard.
func (d *Desk) Plan(standard measure.Standard, randomSample bool) *Plan {
	return d.plan(standard, randomSample, trial.FreshLabelled(d.Items), measure.Labelled(d.Judge(), d.Items))
}

// Forecast is Plan for a command. It counts the cases of a labels file if one is named, and goes
// by the last run's report when that has more cases than the store. Terms that are not given are
// the registration's. It puts no case to the engine.
func Forecast(ctx context.Context, scorer *score.Scorer, terms trial.Terms, labels string) (*Plan, error) {
	if ready, err := fit.Ready(scorer, score.Offer{}); err == nil { // a plan needs no judge, only its chance does
		scorer = ready
	}
	d, err := OpenDesk(scorer, scorer.Model(ctx), labeling.DeskSample)
	if err != nil {
		return nil, err
	}
	if d.Registered() {
		terms = trial.Terms{
			Standard:     cmp.Or(terms.Standard, d.Registration.Standard),
			RandomSample: terms.RandomSample || d.Registration.RandomSample,
		}
	}
	if err := scorer.Reveal(d.Items, d.Model.Digest); err != nil {
		return nil, err
	}
	last, err := trial.LastExplored(scorer, d.Model.Digest)
	if err != nil {
		return nil, err
	}
	explored, offered, basis := measure.Labelled(d.Judge(), d.Items), trial.FreshLabelled(d.Items), ""
	if last != nil && last.Results.N > explored.N() {
		explored, basis = last.Results.Outcomes, last.EvalRunID
	}
	if labels != "" {
		offer, err := score.ReadOffer(scorer.Book, labels)
		if err != nil {
			return nil, err
		}
		offered = offer.Items
	}
	p := d.plan(cmp.Or(terms.Standard, measure.Default), terms.RandomSample, offered, explored)
	p.Basis, p.Model = basis, d.Model.String()
	return d.Estimate(p), nil
}

func (d *Desk) plan(
	standard measure.Standard, randomSample bool, offered []labeling.Item, explored measure.Outcomes,
) *Plan {
	t := measure.Bar{Standard: standard, Attempt: len(d.Attempts) + 1}
	cases, leftOut := trial.Admit(d.Rule, offered, standard, randomSample)
	p := &Plan{
		Standard: standard,
		Attempt:  t.Attempt,
		Have:     measure.Labels(cases),
		Need:     t.Least(),
		LeftOut:  leftOut,
		Explored: explored.Metrics(),
	}
	supply := d.supply()
	p.More, p.Prevalence, p.Unlabelled = p.Need.Lacks(p.Have), supply.prevalence(), supply.unlabelled
	if p.Prevalence.N == 0 {
		p.Prevalence = measure.Rate{K: explored.Refuse.N(), N: explored.N()}
	}
	refuse := p.Have.Refuse + p.More.Refuse
	allow := p.Have.Cases + p.More.Cases - refuse
	asks := explored.Escalation()
	if all := measure.Calls(d.Judge(), d.Items).Asks(); d.Kind == judge.Learned && all.N > asks.N {
		asks = all // the labels alone overstate it, as the queue seeks doubt out
	}
	p.Chance = t.Chance(explored, asks, refuse, allow)
	for misses := range 3 {
		o := Option{Misses: misses, Refuse: t.RefuseCases(misses)}
		allowThen := allow
		if p.Prevalence.K > 0 {
			more := max(0, o.Refuse-p.Have.Refuse)
			toLabel := max(p.More.Cases, supply.toLabel(more, p.Prevalence))
			// Half of all calls are held back, so each fresh one takes two.
			o.ToLabel = &toLabel
			o.Traffic = new(2 * max(0, toLabel-p.Unlabelled))
			allowThen = max(allow, p.Have.Allow+toLabel-more)
		}
		o.Chance = t.Chance(explored, asks, o.Refuse, allowThen)
		p.Options = append(p.Options, o)
	}
	p.Shortage = supply.shortage(p, d.Rule.ID)
	return p
}

// Forgives names the misses that a set of this size can pass with.
func (o Option) Forgives() string { return []string{"no miss", "1 miss", "2 misses"}[o.Misses] }
