// Package stats is the arithmetic behind an evaluation: pure functions that know nothing of
// rules, screens or storage. It is not public API.
package stats

import (
	"math"
	"slices"
)

// Point is a place on a ROC curve: X is the false-alarm rate and Y the recall.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// AUC is the Mann-Whitney statistic: the share of (pos, neg) pairs in which pos is higher, an
// exact tie counting a half. ok is false unless both sides have a score.
func AUC(pos, neg []float64) (auc float64, ok bool) {
	if len(pos) == 0 || len(neg) == 0 {
		return 0, false
	}
	// Whole half-pairs keep the sum exact, so the result is that of comparing every pair.
	var halves float64
	var before tally
	for _, now := range sweep(pos, neg) {
		halves += float64(now.neg-before.neg) * float64(now.pos+before.pos)
		before = now
	}
	return halves / (2 * float64(len(pos)) * float64(len(neg))), true
}

// ROC runs from (0,0) to (1,1) with a point for each distinct score, highest first. Tied scores
// move together, as one sloping segment. With a side empty it is the diagonal of chance.
func ROC(pos, neg []float64) []Point {
	if len(pos) == 0 || len(neg) == 0 {
		return []Point{{0, 0}, {1, 1}}
	}
	points := []Point{{0, 0}}
	for _, t := range sweep(pos, neg) {
		points = append(points, Point{float64(t.neg) / float64(len(neg)), float64(t.pos) / float64(len(pos))})
	}
	return points
}

// tally counts the scores at or above a threshold.
type tally struct{ pos, neg int }

// sweep lowers a threshold through every distinct score.
func sweep(pos, neg []float64) []tally {
	pos, neg = sorted(pos), sorted(neg)
	thresholds := slices.Compact(sorted(slices.Concat(pos, neg)))
	tallies := make([]tally, 0, len(thresholds))
	for _, threshold := range slices.Backward(thresholds) {
		posBelow, _ := slices.BinarySearch(pos, threshold)
		negBelow, _ := slices.BinarySearch(neg, threshold)
		tallies = append(tallies, tally{len(pos) - posBelow, len(neg) - negBelow})
	}
	return tallies
}

// Quantile interpolates linearly at position (count-1)·q of the sorted values, ties each keeping
// a place: Hyndman and Fan's type 7, which gonum lacks. values must not be empty.
func Quantile(values []float64, q float64) float64 {
	s := sorted(values)
	at := float64(len(s)-1) * q
	low, high := s[int(math.Floor(at))], s[int(math.Ceil(at))]
	// The conversion forbids a fused multiply-add, which would round differently on arm64.
	return low + float64((high-low)*(at-math.Floor(at)))
}

func sorted(values []float64) []float64 {
	s := slices.Clone(values)
	slices.Sort(s)
	return s
}
