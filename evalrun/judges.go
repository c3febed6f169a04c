package evalrun

import (
	"context"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/judge"
)

// Judges scores the same labelled calls under each kind of judge, and times each.
func Judges(
	ctx context.Context, scorer *score.Scorer, offer score.Offer, watch score.Watcher,
) (sides []measure.Side, err error) {
	for _, kind := range judge.Kinds {
		scorer, err := fit.Ready(scorer.Using(kind), offer)
		if err != nil {
			return nil, err
		}
		side, _, err := scoreSide(ctx, scorer, offer, watch)
		if err != nil {
			return nil, err
		}
		side.Measure()
		side.MsPerCall, err = scorer.MsPerCall(ctx, side.Items)
		if err != nil {
			return nil, err
		}
		sides = append(sides, side)
	}
	return sides, nil
}

// scoreSide scores an offer for a comparison, and gives what must be said about that.
func scoreSide(
	ctx context.Context, scorer *score.Scorer, offer score.Offer, watch score.Watcher,
) (measure.Side, []string, error) {
	offer.Items = score.WithoutStarters(offer.Items)
	for k := range offer.Items {
		offer.Items[k].Twin = scorer.Book.Key(offer.Items[k].Call.Call)
	}
	res, err := trial.ScoreOffer(ctx, scorer, trial.Explored, offer, false, watch)
	if err != nil {
		return measure.Side{}, nil, err
	}
	res.Tally()
	res.CautionCases()
	return measure.Side{
		Model:       res.ModelName(),
		ModelDigest: res.ModelDigest,
		By:          scorer.Judge(),
		Items:       res.Items(),
	}, res.Warnings, nil
}

// CompareWith scores the cases on both scorers. They become seen for both rules.
func CompareWith(
	ctx context.Context, scorer *score.Scorer, other *score.Scorer, offer score.Offer, watch score.Watcher,
) (*measure.Comparison, error) {
	var sides [2]measure.Side
	var warnings []string
	for i, scorer := range []*score.Scorer{scorer, other} {
		scorer, err := fit.Ready(scorer, offer)
		if err != nil {
			return nil, err
		}
		side, cautions, err := scoreSide(ctx, scorer, offer, watch)
		if err == nil && scorer.Kind != other.Kind {
			side.MsPerCall, err = scorer.MsPerCall(ctx, side.Items)
		}
		if err != nil {
			return nil, err
		}
		for _, warning := range cautions {
			warnings = append(warnings, "AB"[i:i+1]+": "+warning)
		}
		sides[i] = side
	}
	c := measure.Compare(sides[0], sides[1])
	c.Warnings = append(c.Warnings, warnings...)
	return c, nil
}
