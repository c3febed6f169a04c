package evalrun

import (
	"context"
	"slices"
	"time"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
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

// withoutStarters copies the reviewer's own items, or all of them while none of those is labelled.
func withoutStarters(items []labeling.Item) []labeling.Item {
	own := slices.DeleteFunc(slices.Clone(items), isStarter)
	if !slices.ContainsFunc(own, func(i labeling.Item) bool { return i.Label != "" && !i.Fresh }) {
		return slices.Clone(items)
	}
	return own
}

// timedCalls is how many calls the model is asked about again, past the cache, to time it.
const timedCalls = 3

// time is the mean that the judge adds to one of these calls, in milliseconds.
func (b *Bench) time(ctx context.Context, items []labeling.Item) (*float64, error) {
	j, started := b.Judge(), time.Now()
	var open []labeling.Item
	for _, item := range items {
		if !j.Screen(item.Call.Call).Settled && !item.Oversize {
			open = append(open, item)
		}
	}
	total := time.Since(started)
	asked := open[:min(timedCalls, len(open))]
	started = time.Now()
	for _, item := range asked {
		ctx, cancel := b.deadline(ctx, len(b.Rule.Questions))
		_, err := j.Ask(ctx, item.Call.Call)
		cancel()
		if err != nil {
			return nil, err
		}
	}
	if len(asked) > 0 {
		total += time.Since(started) * time.Duration(len(open)) / time.Duration(len(asked))
	}
	return new(total.Seconds() * 1000 / float64(max(len(items), 1))), nil
}
