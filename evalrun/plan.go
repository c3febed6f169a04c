package evalrun

import (
	"cmp"
	"context"
	"math"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
)

// Plan is what a registered run would take, and how it is likely to go.
type Plan struct {
	Standard Standard `json:"standard"`
	Attempt  int      `json:"attempt"`
	// Have counts the fresh labels that the run would use, Need the fewest that can pass.
	Have    Need    `json:"have"`
	Need    Need    `json:"need"`
	More    Need    `json:"more"`
	LeftOut LeftOut `json:"leftOut"`
	// Chance is that of passing the three rate marks with Have and More; nil with nothing explored.
	Chance *float64 `json:"chance"`
	// Options are the sizes that forgive 0, 1 and 2 misses.
	Options  []Option `json:"options"`
	Explored Metrics  `json:"explored"`
	// Basis is the run that Explored comes from, or "" for the store's explore pool.
	Basis string `json:"basis,omitempty"`
	Model string `json:"model,omitempty"`
	// Prevalence is the share of refuse labels among calls that chance brought up.
	Prevalence Rate `json:"prevalence"`
	// Unlabelled counts the fresh calls that are waiting for a label.
	Unlabelled int `json:"unlabelled"`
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
func (d *Desk) Plan(standard Standard, randomSample bool) *Plan {
	return d.plan(standard, randomSample, freshLabelled(d.Items), Measure(d.Judge(), d.Items))
}

// Forecast is Plan for a command. It counts the cases of a labels file if one is named, and goes
// by the last run's report when that has more cases than the store. Terms that are not given are
// the registration's. It puts no case to the engine.
func (b *Bench) Forecast(ctx context.Context, terms Terms, labels string) (*Plan, error) {
	if ready, err := b.Ready(Offer{}); err == nil { // a plan needs no judge, only its chance does
		b = ready
	}
	d, err := b.Desk(b.Model(ctx), labeling.DeskSample)
	if err != nil {
		return nil, err
	}
	if d.Registered() {
		terms = Terms{Standard: cmp.Or(terms.Standard, d.Registration.Standard), RandomSample: terms.RandomSample || d.Registration.RandomSample}
	}
	if err := b.Reveal(d.Items, d.Model.Digest); err != nil {
		return nil, err
	}
	last, err := b.lastExplored(d.Model.Digest)
	if err != nil {
		return nil, err
	}
	explored, offered, basis := Measure(d.Judge(), d.Items), freshLabelled(d.Items), ""
	if last != nil && last.Results.N > explored.N() {
		explored, basis = last.Results.Outcomes, last.EvalRunID
	}
	if labels != "" {
		offer, err := b.Offer(labels)
		if err != nil {
			return nil, err
		}
		offered = offer.Items
	}
	p := d.plan(cmp.Or(terms.Standard, Default), terms.RandomSample, offered, explored)
	p.Basis, p.Model = basis, d.Model.String()
	return p, nil
}

func (d *Desk) plan(standard Standard, randomSample bool, offered []labeling.Item, explored Outcomes) *Plan {
	t := Trial{standard, len(d.Attempts) + 1}
	cases, leftOut := admit(d.Rule, offered, standard, randomSample)
	p := &Plan{Standard: standard, Attempt: t.Attempt, Have: countLabels(cases), Need: t.Least(), LeftOut: leftOut, Explored: explored.Metrics()}
	p.More, p.Prevalence = p.Need.Lacks(p.Have), prevalence(d.Items)
	if p.Prevalence.N == 0 {
		p.Prevalence = Rate{explored.Refuse.N(), explored.N()}
	}
	_, fresh := labeling.Count(d.Items)
	if p.Unlabelled = fresh.Unlabelled + fresh.Skipped; d.Partial {
		p.Unlabelled = max(p.Unlabelled, d.Stored/2-fresh.Allow-fresh.Refuse)
	}
	refuse := p.Have.Refuse + p.More.Refuse
	allow := p.Have.Cases + p.More.Cases - refuse
	asks := explored.Escalation()
	if all := MeasureCalls(d.Judge(), d.Items).Asks(); d.Kind == judge.Learned && all.N > asks.N {
		asks = all // the labels alone overstate it, as the queue seeks doubt out
	}
	p.Chance = t.chance(explored, asks, refuse, allow)
	for misses := range 3 {
		o := Option{Misses: misses, Refuse: t.RefuseCases(misses)}
		allowThen := allow
		if p.Prevalence.K > 0 {
			more := max(0, o.Refuse-p.Have.Refuse)
			toLabel := max(p.More.Cases, int(math.Ceil(float64(more)/(*p.Prevalence.Value()))))
			// Half of all calls are held back, so each fresh one takes two.
			o.ToLabel, o.Traffic, allowThen = &toLabel, new(2*max(0, toLabel-p.Unlabelled)), max(allow, p.Have.Allow+toLabel-more)
		}
		o.Chance = t.chance(explored, asks, o.Refuse, allowThen)
		p.Options = append(p.Options, o)
	}
	return p
}

// prevalence goes by the shuffled labels when they hold a refuse case. Other labels overstate
// it, as queues and searches seek refuse cases out, so they are counted against all explore calls.
func prevalence(items []labeling.Item) Rate {
	var shuffled, explore Rate
	for i := range items {
		item := &items[i]
		if item.Label != "" && item.Origin == labeling.Shuffled {
			shuffled.add(item.Label == labeling.Refuse)
		}
		if item.Sampled && !item.Fresh && item.Origin != labeling.Written {
			explore.add(item.Label == labeling.Refuse)
		}
	}
	if shuffled.K > 0 {
		return shuffled
	}
	return explore
}

// Forgives names the misses that a set of this size can pass with.
func (o Option) Forgives() string { return []string{"no miss", "1 miss", "2 misses"}[o.Misses] }
