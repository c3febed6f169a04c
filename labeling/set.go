package labeling

import (
	"cmp"
	"slices"

	"example.com/intutic/store"
)

// similarSample is how many calls with a first word in common are compared with a chosen one.
const similarSample = 5000

// Choose finds the call with this id and, if asked, the unlabelled ones that resemble it.
func (b *Book) Choose(id string, similar bool) ([]Item, error) {
	item, err := b.Find(id)
	if err != nil {
		return nil, err
	}
	chosen := []Item{item}
	if first := words(item); similar && len(first) > 0 {
		others, err := b.Search(first[0], similarSample)
		if err != nil {
			return nil, err
		}
		for _, n := range Similar(others, item) {
			chosen = append(chosen, others[n])
		}
	}
	return chosen, nil
}

// Set labels chosen items of one pool as one step, and updates their reviews. act is a label,
// "skip" or "none". A fresh call that was named is no random sample, so it counts as Searched.
func (b *Book) Set(items []Item, act, note string) error {
	row := store.Label{Act: cmp.Or(map[string]string{"none": actClear}[act], act), Note: note, Origin: string(Queued)}
	if slices.ContainsFunc(items, func(i Item) bool { return i.Fresh }) {
		row.Origin = string(Searched)
	}
	changes, err := b.step(items, row)
	for i := range items {
		if review, ok := changes[items[i].ID]; ok {
			items[i].Revise(review)
		}
	}
	return err
}
