package evalrun

import (
	"context"
	"errors"

	"example.com/intutic/gatecore/judge"
)

// Calibrate scores the cases, which become seen, fits a combiner and proposes it.
func (b *Bench) Calibrate(ctx context.Context, offer Offer, watch Watcher) (*Calibration, error) {
	if !b.Rule.Combinable() {
		return FitCombiner(b.Rule, nil) // refuses, before any case is spent
	}
	res, err := b.Using(judge.Model).scoreOffer(ctx, Explored, offer, false, watch)
	if err != nil {
		return nil, err
	}
	c, err := FitCombiner(b.Rule, res.Items())
	if err != nil {
		return nil, errors.Join(err, res.Failure)
	}
	res.tally()
	res.cautionCases()
	c.SetHash, c.Warnings = res.SetHash, append(res.Warnings, c.Warnings...)
	return c, b.Propose(c, res.ModelDigest)
}
