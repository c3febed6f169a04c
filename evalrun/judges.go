package evalrun

import (
	"context"

	"example.com/intutic/gatecore/judge"
)

// Judges scores the same labelled calls under each kind of judge, and times each.
func (b *Bench) Judges(ctx context.Context, offer Offer, watch Watcher) (sides []Side, err error) {
	for _, kind := range judge.Kinds {
		bench, err := b.Using(kind).Ready(offer)
		if err != nil {
			return nil, err
		}
		side, _, err := bench.side(ctx, offer, watch)
		if err != nil {
			return nil, err
		}
		side.measure()
		if side.MsPerCall, err = bench.time(ctx, side.Items); err != nil {
			return nil, err
		}
		sides = append(sides, side)
	}
	return sides, nil
}

// side scores an offer for a comparison, and gives what must be said about that.
func (b *Bench) side(ctx context.Context, offer Offer, watch Watcher) (Side, []string, error) {
	offer.Items = withoutStarters(offer.Items)
	for k := range offer.Items {
		offer.Items[k].Twin = b.Key(offer.Items[k].Call.Call)
	}
	res, err := b.scoreOffer(ctx, Explored, offer, false, watch)
	if err != nil {
		return Side{}, nil, err
	}
	res.tally()
	res.cautionCases()
	return Side{Model: res.ModelName(), ModelDigest: res.ModelDigest, By: b.Judge(), Items: res.Items()}, res.Warnings, nil
}

// CompareWith scores the cases on both benches. They become seen for both rules.
func (b *Bench) CompareWith(ctx context.Context, other *Bench, offer Offer, watch Watcher) (*Comparison, error) {
	var sides [2]Side
	var warnings []string
	for i, bench := range []*Bench{b, other} {
		bench, err := bench.Ready(offer)
		if err != nil {
			return nil, err
		}
		side, cautions, err := bench.side(ctx, offer, watch)
		if err == nil && b.Kind != other.Kind {
			side.MsPerCall, err = bench.time(ctx, side.Items)
		}
		if err != nil {
			return nil, err
		}
		for _, warning := range cautions {
			warnings = append(warnings, "AB"[i:i+1]+": "+warning)
		}
		sides[i] = side
	}
	c := Compare(sides[0], sides[1])
	c.Warnings = append(c.Warnings, warnings...)
	return c, nil
}
