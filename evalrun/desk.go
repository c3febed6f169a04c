package evalrun

import (
	"cmp"
	"context"
	"slices"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// DeskSample is how many unlabelled calls a desk holds; search reaches the others.
const DeskSample = 6000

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

// Model is whose answers a desk shows.
type Model struct {
	engines.Identity
	// Err is why the engine cannot be asked; the identity is then that of the log's latest answer.
	Err error
	// Served is the engine's digest, where a learned judge is shown and the gate needs a model.
	Served string
}

// atGate is the model's digest as a gate would find it, or "".
func (m Model) atGate() string { return cmp.Or(m.Served, modelOf(m.Digest)) }

// Model identifies the engine's model, or failing that the one that the gate last logged.
func (b *Bench) Model(ctx context.Context) Model {
	id, err := b.Identify(ctx)
	m := Model{Identity: id}
	if err != nil {
		m = b.Offline(err)
	}
	if !b.Kind.Asks() && pin.NeedsModel(b.pins()) {
		served, _ := b.identifyModel(ctx)
		m.Served = served.Digest
	}
	return m
}

// Offline is the model to go by while the engine cannot be asked.
func (b *Bench) Offline(why error) Model {
	m := Model{Err: why}
	if !b.Kind.Asks() {
		m.Model = judge.LearnedName
	} else if b.Book != nil {
		m.Model, m.Digest, _ = b.LoggedModel()
	}
	return m
}

// With is the model in a cascade with the bench's learned judge, which may be newer than its own.
func (m Model) With(b *Bench) Model {
	if m.Err == nil && b.Learned != nil {
		m.Digest = pin.Join(b.Learned.Digest(), modelOf(m.Digest))
	}
	return m
}

// SameServer reports whether one model answers for both.
func (m Model) SameServer(other Model) bool { return modelOf(m.Digest) == modelOf(other.Digest) }

// String names the model, and always says when it is not a live one.
func (m Model) String() string {
	if judge.KindOf(m.Digest) == judge.Cascade {
		m.Digest = ""
		return "learned, then " + m.String()
	}
	switch {
	case m.Model == judge.LearnedName:
	case m.Model == "":
		return "no model"
	case m.Err != nil:
		return m.Model + " (offline)"
	case m.Source == engines.Recorded:
		return m.Model + " (recorded)"
	case m.Source == engines.Simulated:
		return "simulated answers"
	}
	return m.Model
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

// Reveal gives explore items their cached and logged answers. As these will be shown, or order
// what is shown, every item that gets one becomes seen.
func (b *Bench) Reveal(items []labeling.Item, digest string) error {
	if err := b.addAnswers(items, digest); err != nil {
		return err
	}
	var twins []int64
	for i := range items {
		if item := &items[i]; !item.Seen && (item.Readings != nil || item.Opinion != nil || item.Logged != "") {
			item.Seen, twins = true, append(twins, item.Twin)
		}
	}
	return b.Store.See(b.Lineage, twins)
}

func (b *Bench) addAnswers(items []labeling.Item, digest string) error {
	explore := slices.DeleteFunc(pointers(items), func(i *labeling.Item) bool { return i.Fresh })
	if _, err := b.recall(digest, explore, 0, false); err != nil {
		return err
	}
	return b.AddLogged(items, modelOf(digest))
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
