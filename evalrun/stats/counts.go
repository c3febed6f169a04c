package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Lower is the one-sided Clopper-Pearson lower bound on a rate seen k times in n: the true rate
// is below it at most alpha of the time. With no trials it is 0.
func Lower(k, n int, alpha float64) float64 {
	if k == 0 {
		return 0
	}
	return mathext.InvRegIncBeta(float64(k), float64(n-k+1), alpha)
}

// Upper is the one-sided Clopper-Pearson upper bound, the mirror of Lower. With no trials it is 1.
func Upper(k, n int, alpha float64) float64 { return 1 - Lower(n-k, n, alpha) }

// McNemar is the exact two-sided p-value for paired outcomes, of which b changed one way and c
// the other: twice the smaller tail of a fair binomial. Tied pairs tell nothing and are not counted.
func McNemar(b, c int) float64 {
	if b == c {
		return 1
	}
	return min(1, 2*mathext.RegIncBeta(float64(max(b, c)), float64(min(b, c)+1), 0.5))
}

// Kappa is Cohen's kappa, two reviewers' agreement beyond chance. It is undefined, and the
// second result false, with no cases or when both gave one and the same label throughout.
func Kappa(bothYes, yesNo, noYes, bothNo int) (float64, bool) {
	a, b, c, d := float64(bothYes), float64(yesNo), float64(noYes), float64(bothNo)
	byChance := (a+b)*(b+d) + (a+c)*(c+d)
	if byChance == 0 {
		return 0, false
	}
	return 2 * (a*d - b*c) / byChance, true
}

// AtMost is the chance of at most k events in n new trials, after seenK in seenN. It is the
// beta-binomial under Jeffreys' prior, so a rate seen on few cases stays as uncertain as it is.
func AtMost(k, n, seenK, seenN int) float64 {
	if k >= n {
		return 1
	}
	a, b := float64(seenK)+0.5, float64(seenN-seenK)+0.5
	scale := -mathext.Lbeta(a, b) - math.Log(float64(n+1))
	var sum float64
	for i := 0; i <= k; i++ {
		events, rest := float64(i), float64(n-i)
		sum += math.Exp(scale + mathext.Lbeta(events+a, rest+b) - mathext.Lbeta(events+1, rest+1))
	}
	return min(sum, 1)
}
