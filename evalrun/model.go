package evalrun

import (
	"cmp"
	"context"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/judge/canary"
	"example.com/intutic/gatecore/policy/pin"
)

// ErrUnlearned means that the bench has no lesson. Ready gives it one.
var ErrUnlearned = advice.Errorf("nothing has been learned yet").
	Next("label some calls, and run intutic decide learn")

// Identify names the judge: by its digest, and by its model if it has one.
func (b *Bench) Identify(ctx context.Context) (engines.Identity, error) {
	if b.Kind.Learns() && b.Learned == nil {
		return engines.Identity{}, ErrUnlearned
	}
	if !b.Kind.Asks() {
		return engines.Identity{Model: judge.LearnedName, Digest: b.Learned.Digest(), Strong: true}, nil
	}
	id, err := b.identifyModel(ctx)
	if err == nil && b.Learned != nil {
		id.Digest = pin.Join(b.Learned.Digest(), id.Digest)
	}
	return id, err
}

// modelOf is the model's part of a judge's digest, or "".
func modelOf(digest string) string {
	_, modelDigest := pin.Split(digest)
	return modelDigest
}

// identifyModel says which model answers. A server that names its model only in an answer is
// asked one fixed question, so that what gets pinned is the digest that gates will see.
func (b *Bench) identifyModel(ctx context.Context) (engines.Identity, error) {
	ctx, cancel := b.deadline(ctx, 1)
	defer cancel()
	id, err := b.Engine.Identify(ctx)
	if err != nil || !id.Provisional {
		return id, err
	}
	probe := canary.Probes()[0]
	reply, err := b.Engine.Ask(ctx, probe.State, []engines.Question{probe.Question})
	return reply.Identity, err
}

// Canary asks the known-answer questions, and leaves the result where gates look for it.
func (b *Bench) Canary(ctx context.Context) (canary.Result, error) {
	ctx, cancel := b.deadline(ctx, 3)
	defer cancel()
	result, err := canary.Run(ctx, b.Engine)
	if err == nil && !b.taped {
		canary.Remember(b.Home, b.Engine.Config(), result.Identity.Digest, result, time.Now())
	}
	return result, err
}

// deadline allows for every order of that many questions, and for waiting behind another.
func (b *Bench) deadline(ctx context.Context, questions int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(b.Engine.Config().Timeout, time.Second)*time.Duration(3*questions+1))
}

// adapter names the way of asking. The same model answers differently through another.
func (b *Bench) adapter() string {
	if !b.Kind.Asks() {
		return ""
	}
	return b.Engine.Config().Way()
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
