package queue

import (
	"slices"

	"example.com/intutic/labeling"
)

// Matching is Load, and beyond the sample as many of the newest calls that hold the filter's longest word.
func Matching(b *labeling.Book, f Filter, sample int) (labeling.Set, error) {
	set, err := b.Load(sample)
	if err != nil || !set.Partial || f.Words == nil {
		return set, err
	}
	found, err := b.Search(f.Longest(), sample)
	have := map[int64]bool{}
	for _, item := range set.Items {
		have[item.Twin] = true
	}
	set.Items = append(set.Items, slices.DeleteFunc(found, func(i labeling.Item) bool { return have[i.Twin] })...)
	slices.SortFunc(set.Items, b.Shuffle)
	return set, err
}
