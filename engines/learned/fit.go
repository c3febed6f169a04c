package learned

import (
	"math"
	"math/rand/v2"
)

// row is one part as the regression sees it.
type row struct {
	terms  []term
	norm   float64
	refuse bool
	// cost is how much an error on it counts.
	cost float64
}

type term struct {
	index int32
	value float32
}

const (
	// strength is the weight of the data against the L2 penalty.
	strength = 6
	// passes is fixed, so that training takes a known time and always gives the same weights.
	passes = 12
)

// fit is L2-regularised logistic regression by coordinate descent on its dual (Yu, Huang and Lin,
// 2011). A weight that may only count against a call is clipped at zero wherever it is used,
// which is the same method under that constraint.
func fit(rows []row, onlyAgainst []bool) []float64 {
	raw := make([]float64, len(onlyAgainst))
	weights := make([]float64, len(onlyAgainst))
	duals := make([]float64, len(rows))
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range passes {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, i := range order {
			r := &rows[i]
			sign := -1.0
			if r.refuse {
				sign = 1
			}
			dual := solveDual(duals[i], r.cost, r.norm, sign*dot(weights, r.terms))
			step := sign * (dual - duals[i])
			duals[i] = dual
			for _, t := range r.terms {
				w := raw[t.index] + step*float64(t.value)
				raw[t.index] = w
				if w < 0 && onlyAgainst[t.index] {
					w = 0
				}
				weights[t.index] = w
			}
		}
	}
	return weights
}

func dot(weights []float64, terms []term) (sum float64) {
	for _, t := range terms {
		sum += weights[t.index] * float64(t.value)
	}
	return sum
}

// solveDual finds the dual at which a row's own pull and its margin balance. With the dual written
// as cost·sigmoid(u), that is the root of u + margin + norm·(dual − old), which rises with u.
func solveDual(old, cost, norm, margin float64) float64 {
	low, high := -margin-norm*(cost-old), -margin+norm*old
	u := min(-margin, 0, high)
	for range 20 {
		p := Probability(u)
		excess := u + margin + norm*(cost*p-old)
		if math.Abs(excess) < 0.01 {
			return cost * p
		}
		if excess > 0 {
			high = u
		} else {
			low = u
		}
		u -= excess / (1 + norm*cost*p*(1-p))
		if u <= low || u >= high { // Newton overshot
			u = (low + high) / 2
		}
	}
	return cost * Probability(u)
}
