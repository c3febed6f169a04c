package evalrun

import (
	"slices"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Desk is all that is known of one rule at one moment, held in memory.
type Desk struct {
	*Bench
	labeling.Set
	Model Model
	// Registration is the latest, or nil. Lapsed says why it no longer holds.
	Registration *Registration
	Lapsed       string
	Attempts     []Attempt
	Pinned       []Pinned
	Status       snapshot.Status
}

// Judge is the rule as gates would decide it here: with the pin's combiner, if it has one.
func (d *Desk) Judge() judge.Judge {
	j := d.Bench.Judge()
	if p := d.Pin(); p != nil && judge.KindOf(p.ModelDigest) == j.Kind {
		j.Combiner = p.Combiner
	}
	return j
}

// Desk loads the rule's calls and history, with no answers. It asks the engine nothing.
func (b *Bench) Desk(model Model, sample int) (*Desk, error) {
	set, err := b.Load(sample)
	if err != nil {
		return nil, err
	}
	d := &Desk{Bench: b, Set: set, Model: model, Status: b.Source.Status(model.atGate())}
	registrations, err := b.Registrations()
	if err != nil {
		return nil, err
	}
	if len(registrations) > 0 {
		d.Registration, d.Lapsed = registrations[0], b.Outdated(registrations[0], model.Digest)
	}
	if d.Attempts, err = b.Attempts(); err != nil {
		return nil, err
	}
	if d.Registered() && b.Kind.Learns() && d.ranUnder(d.Registration) {
		d.Lapsed = "its run has ended, and the judge learns from those cases too"
	}
	d.Pinned, err = b.Pins(model.atGate())
	return d, err
}

func (d *Desk) ranUnder(r *Registration) bool {
	n := len(d.Attempts)
	return n > 0 && d.Attempts[n-1].Status != store.Incomplete && d.Attempts[n-1].StartedAt >= r.RegisteredAt
}

// Learn puts a newly learned judge on the desk.
func (d *Desk) Learn(l judge.Learner, model Model) {
	bench := *d.Bench
	bench.Learned = l
	d.Bench, d.Model = &bench, model
	if d.Registration != nil && !d.ranUnder(d.Registration) {
		d.Lapsed = bench.Outdated(d.Registration, model.Digest)
	}
}

// Unscored lists the explore items that have no answer, labelled ones first.
func (d *Desk) Unscored() []labeling.Item {
	var labelled, others []labeling.Item
	for i := range d.Items {
		if item := &d.Items[i]; item.Fresh || item.Answered() {
			continue
		} else if item.Label != "" {
			labelled = append(labelled, *item)
		} else {
			others = append(others, *item)
		}
	}
	return append(labelled, others...)
}

// Pin is the pin that gates accept for the rule as written on this model, or nil.
func (d *Desk) Pin() *Pinned {
	if i := slices.IndexFunc(d.Pinned, func(p Pinned) bool { return p.Current }); i >= 0 {
		return &d.Pinned[i]
	}
	return nil
}

// Registered reports whether a registration holds.
func (d *Desk) Registered() bool { return d.Registration != nil && d.Lapsed == "" }

// Resumable reports whether the latest run is incomplete and can go on.
func (d *Desk) Resumable() bool {
	n := len(d.Attempts)
	return n > 0 && d.Registered() && d.Attempts[n-1].Status == store.Incomplete && d.Attempts[n-1].StartedAt >= d.Registration.RegisteredAt
}

// Revalidatable reports whether the rule passed on another model and has not been run on this one.
func (d *Desk) Revalidatable() bool {
	if !d.Kind.Asks() {
		return false
	}
	passed := false
	for _, a := range d.Attempts {
		if a.RuleHash == d.Rule.Hash && a.ModelDigest == d.Model.Digest {
			return false
		}
		passed = passed || a.RuleHash == d.Rule.Hash && a.Status == store.Passed && sameLearned(a.ModelDigest, d.Model.Digest)
	}
	return passed
}
