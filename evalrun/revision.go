package evalrun

import (
	"cmp"
	"context"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/labeling"
)

// Revision compares the rule's previous version with the present one on explore items. It goes by
// cached and logged answers, and asks for the rest only if the model can be asked.
func (b *Bench) Revision(ctx context.Context, model Model, items []labeling.Item, watch Watcher) (*Comparison, error) {
	if !b.Kind.Asks() {
		return nil, advice.Errorf("a learned judge reads the labels and not the wording, so the versions do not differ").
			Next("reword a rule that a model judges")
	}
	before, err := b.version("")
	if before == nil {
		return nil, cmp.Or(err, advice.Errorf("the store has no other version of this rule").
			Next("change its wording or its band first"))
	}
	var sides [2]Side
	for i, bench := range []*Bench{before, b} {
		own := slices.Clone(items)
		if err := bench.Reveal(own, model.Digest); err != nil {
			return nil, err
		}
		if open := slices.DeleteFunc(pointers(own), (*labeling.Item).Answered); model.Err == nil {
			if err := cmp.Or(b.See(own), bench.scoring(model.Identity, watch).score(ctx, open)); err != nil {
				return nil, err
			}
		}
		sides[i] = Side{Model: model.String(), ModelDigest: model.Digest, By: bench.Judge(), Items: own}
	}
	c := Compare(sides[0], sides[1])
	if left := len(items) - c.N; left > 0 {
		c.Warnings = append(c.Warnings, "left out, for want of an answer to both: "+Count(left, "labelled call"))
	}
	return c, nil
}
