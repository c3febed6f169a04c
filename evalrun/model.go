package evalrun

import (
	"context"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/judge/canary"
)

// Identify says which model answers. A server that names its model only in an answer is asked
// one fixed question, so that what gets pinned is the digest that gates will see.
func (b *Bench) Identify(ctx context.Context) (engines.Identity, error) {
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
		canary.Remember(b.Project.Home, b.Engine.Config(), result.Identity.Digest, result, time.Now())
	}
	return result, err
}

// deadline allows for every order of that many questions, and for waiting behind another.
func (b *Bench) deadline(ctx context.Context, questions int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(b.Engine.Config().Timeout, time.Second)*time.Duration(3*questions+1))
}

// adapter names the way of asking. The same model answers differently through another.
func (b *Bench) adapter() string { return b.Engine.Config().Way() }
