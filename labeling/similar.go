package labeling

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// leastLikeness is the share of their words that two calls must have in common.
const leastLikeness = 0.5

// Similar lists the indexes of the unlabelled items of like's pool that resemble it, the closest
// first: the same tool and first word, and half their words in common. It goes by text alone,
// so it tells nothing of a fresh call's answer.
func Similar(items []Item, like Item) []int {
	want := words(like)
	var found []int
	likeness := map[int]float64{}
	for n, item := range items {
		if item.ID == like.ID || item.Touched() || item.Fresh != like.Fresh || item.Tool != like.Tool {
			continue
		}
		likeness[n] = jaccard(want, words(item))
		if likeness[n] >= leastLikeness {
			found = append(found, n)
		}
	}
	slices.SortStableFunc(found, func(x, y int) int { return cmp.Compare(likeness[y], likeness[x]) })
	return found
}

// words splits a call's text. Numbers and hashes all read alike, as they rarely decide a label.
func words(i Item) []string {
	text, ok := i.Shell()
	if !ok {
		text = i.Input
	}
	all := strings.FieldsFunc(text[:min(len(text), 2048)], func(r rune) bool {
		return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for n, word := range all {
		if strings.ContainsAny(word, "0123456789") && strings.Trim(word, "0123456789abcdef-") == "" {
			all[n] = "0"
		}
	}
	return all
}

func jaccard(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 || a[0] != b[0] {
		return 0
	}
	distinct := func(words []string) float64 {
		return float64(len(slices.Compact(slices.Sorted(slices.Values(words)))))
	}
	either := distinct(slices.Concat(a, b))
	return (distinct(a) + distinct(b) - either) / either
}
