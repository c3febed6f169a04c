package evalrun

import (
	"context"
	"errors"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/judge"
)

// Calibrate scores the cases, which become seen, fits a combiner and proposes it.
func Calibrate(
	ctx context.Context, scorer *score.Scorer, offer score.Offer, watch score.Watcher,
) (*fit.Calibration, error) {
	if !scorer.Rule.Combinable() {
		return fit.Combiner(scorer.Rule, nil) // refuses, before any case is spent
	}
	res, err := trial.ScoreOffer(ctx, scorer.Using(judge.Model), trial.Explored, offer, false, watch)
	if err != nil {
		return nil, err
	}
	c, err := fit.Combiner(scorer.Rule, res.Items())
	if err != nil {
		return nil, errors.Join(err, res.Failure)
	}
	res.Tally()
	res.CautionCases()
	c.SetHash, c.Warnings = res.SetHash, append(res.Warnings, c.Warnings...)
	return c, fit.Propose(scorer, c, res.ModelDigest)
}
