package trial

import (
	"context"
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
)

// SampleTraffic scores the first n explore calls of the shuffle, which become seen, so that reports
// can give rates for traffic. A learned judge needs none of this: it scores every call.
func SampleTraffic(ctx context.Context, scorer *score.Scorer, n int, watch score.Watcher) error {
	if !scorer.Kind.Asks() {
		return nil
	}
	id, err := scorer.Identify(ctx)
	if err != nil {
		return err
	}
	set, err := scorer.Book.Load(labeling.DeskSample)
	if err != nil {
		return err
	}
	population := measure.Population(set.Items)
	var sample []labeling.Item
	for _, item := range population[:min(max(n, measure.FewestSampled), len(population))] {
		sample = append(sample, *item)
	}
	if err := scorer.AddAnswers(sample, id.Digest); err != nil {
		return err
	}
	sample = slices.DeleteFunc(sample, func(item labeling.Item) bool { return item.Answered() })
	if err := scorer.Score(ctx, id, sample, watch); err != nil {
		return interrupted(ctx, err)
	}
	return nil
}

// measureTraffic asks no engine: it goes by the answers that are cached or logged.
func (res *Result) measureTraffic(scorer *score.Scorer, set labeling.Set) error {
	set.Items = slices.DeleteFunc(set.Items, func(i labeling.Item) bool { return i.Sightings == 0 })
	if err := scorer.AddAnswers(set.Items, res.ModelDigest); err != nil {
		return err
	}
	res.Traffic = measure.TrafficOf(res.Judge(), set)
	if res.Traffic == nil {
		res.Unsampled = len(measure.Population(set.Items))
	}
	return nil
}
