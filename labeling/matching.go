package labeling

import "slices"

// Matching is Load, and beyond the sample as many of the newest calls that hold the filter's longest word.
func (b *Book) Matching(f Filter, sample int) (Set, error) {
	set, err := b.Load(sample)
	if err != nil || !set.Partial || f.Words == nil {
		return set, err
	}
	found, err := b.Search(f.Longest(), sample)
	have := map[int64]bool{}
	for _, item := range set.Items {
		have[item.Twin] = true
	}
	set.Items = append(set.Items, slices.DeleteFunc(found, func(i Item) bool { return have[i.Twin] })...)
	slices.SortFunc(set.Items, b.Shuffle)
	return set, err
}
