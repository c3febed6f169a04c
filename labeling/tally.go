package labeling

import (
	"cmp"
	"maps"
	"slices"
)

// Tally counts one pool's items.
type Tally struct {
	Calls      int `json:"calls"`
	Allow      int `json:"allow"`
	Refuse     int `json:"refuse"`
	Skipped    int `json:"skipped"`
	Conflicts  int `json:"conflicts"`
	Unlabelled int `json:"unlabelled"`
	// Swept counts those of Allow that were swept, and not read.
	Swept int `json:"swept"`
	// Starter counts a starter rule's model-labelled cases, which are in no other count.
	Starter int `json:"starter"`
}

// Count tallies both pools.
func Count(items []Item) (explore, fresh Tally) {
	for i := range items {
		item, t := &items[i], &explore
		if item.Fresh {
			t = &fresh
		}
		if item.Origin == Starter {
			t.Starter++
			continue
		}
		t.Calls++
		switch {
		case item.Label == Allow:
			t.Allow++
			if item.Origin == Swept {
				t.Swept++
			}
		case item.Label == Refuse:
			t.Refuse++
		case item.Conflict:
			t.Conflicts++
		case item.Skipped:
			t.Skipped++
		default:
			t.Unlabelled++
		}
	}
	return explore, fresh
}

// Overlap is how two reviewers labelled the calls that both did.
type Overlap struct {
	Reviewers [2]string `json:"reviewers"`
	// Table counts calls by the first reviewer's label and then the second's: allow, refuse.
	Table [2][2]int `json:"table"`
}

// Overlaps compares every pair of reviewers. Whoever settled a conflict counts with the label that
// they gave before, since settling is not agreeing.
func Overlaps(items []Item) []Overlap {
	tables := map[[2]string]Overlap{}
	side := map[Label]int{Allow: 0, Refuse: 1}
	for i := range items {
		given := items[i].independent()
		for _, x := range given {
			for _, y := range given {
				if pair := [2]string{x.Reviewer, y.Reviewer}; x.Reviewer < y.Reviewer {
					o := tables[pair]
					o.Reviewers = pair
					o.Table[side[x.Label]][side[y.Label]]++
					tables[pair] = o
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(tables), func(x, y Overlap) int {
		return cmp.Or(cmp.Compare(x.Reviewers[0], y.Reviewers[0]), cmp.Compare(x.Reviewers[1], y.Reviewers[1]))
	})
}
