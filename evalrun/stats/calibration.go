package stats

import "sort"

// Brier is the mean squared distance of the probabilities p from the outcomes y: 0 is perfect,
// and always saying a half scores 0.25. With no cases it is 0.
func Brier(p []float64, y []bool) float64 {
	var sum float64
	for i := range p {
		miss := p[i] - target(y[i])
		sum += miss * miss
	}
	return sum / float64(max(len(p), 1))
}

// Bin is one step of a reliability diagram: N cases were given MeanP on average, and Rate of
// them came true.
type Bin struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	MeanP float64 `json:"meanP"`
	Rate  float64 `json:"rate"`
	N     int     `json:"n"`
}

// Reliability sorts cases into equal bins from 0 to 1 and returns those that hold any. As in
// scikit-learn's calibration_curve, a probability on an edge belongs to the bin below it.
func Reliability(p []float64, y []bool, bins int) []Bin {
	edge := func(i int) float64 { return float64(i) / float64(bins) }
	sums := make([]Bin, bins)
	for i := range p {
		bin := &sums[sort.Search(bins-1, func(b int) bool { return p[i] <= edge(b+1) })]
		bin.MeanP += p[i]
		bin.Rate += target(y[i])
		bin.N++
	}
	filled := []Bin{}
	for i, sum := range sums {
		if n := float64(sum.N); n > 0 {
			filled = append(filled,
				Bin{From: edge(i), To: edge(i + 1), MeanP: sum.MeanP / n, Rate: sum.Rate / n, N: sum.N})
		}
	}
	return filled
}
