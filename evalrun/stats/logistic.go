package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	newtonSteps = 50
	converged   = 1e-9
	// biasRidge keeps the Hessian invertible when every case has the same label.
	biasRidge = 1e-9
	minPivot  = 1e-12
)

// Logistic fits y on the features x, one row a case. It minimises the summed logistic loss plus
// half the squared weights, leaving the bias unpenalised, by full Newton steps from zero. The
// results are rounded to six decimals, as they are stored. With no rows there are no weights.
func Logistic(x [][]float64, y []bool) (bias float64, weights []float64) {
	if len(x) == 0 {
		return 0, nil
	}
	w := make([]float64, 1+len(x[0]))
	for range newtonSteps {
		step, ok := solve(derivatives(x, y, w))
		if !ok {
			break
		}
		floats.Sub(w, step)
		if floats.Norm(step, math.Inf(1)) < converged {
			break
		}
	}
	for i := range w {
		w[i] = math.Floor(w[i]*1e6+0.5) / 1e6
	}
	return w[0], w[1:]
}

// derivatives are the objective's Hessian and gradient at w, whose first element is the bias.
func derivatives(x [][]float64, y []bool, w []float64) (*mat.Dense, []float64) {
	hessian, gradient := mat.NewDense(len(w), len(w), nil), slices.Clone(w)
	for i := range w {
		hessian.Set(i, i, 1)
	}
	hessian.Set(0, 0, biasRidge)
	gradient[0] = 0

	row := make([]float64, len(w))
	row[0] = 1
	for i := range x {
		copy(row[1:], x[i])
		p := 1 / (1 + math.Exp(-floats.Dot(w, row)))
		floats.AddScaled(gradient, p-target(y[i]), row)
		for j := range row {
			floats.AddScaled(hessian.RawRowView(j), p*(1-p)*row[j], row)
		}
	}
	return hessian, gradient
}

// solve eliminates with partial pivoting; ok is false at a pivot too small to divide by.
func solve(a *mat.Dense, b []float64) (x []float64, ok bool) {
	var lu mat.LU
	lu.Factorize(a)
	var upper mat.TriDense
	lu.UTo(&upper)
	for i := range b {
		if math.Abs(upper.At(i, i)) < minPivot {
			return nil, false
		}
	}
	x = make([]float64, len(b))
	// The only error is a warning about conditioning, and the pivots have settled that.
	_ = lu.SolveVecTo(mat.NewVecDense(len(x), x), false, mat.NewVecDense(len(b), b))
	return x, true
}

func target(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
