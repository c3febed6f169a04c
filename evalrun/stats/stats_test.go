package stats

import (
	"math"
	"slices"
	"testing"
)

func TestWorkedExampleOfTheMetrics(t *testing.T) {
	refuse, allow := []float64{0.97, 0.40, 0.10}, []float64{0.90, 0.40, 0.05, 0.02}
	all := slices.Concat(refuse, allow)
	auc, _ := AUC(refuse, allow)
	near(t, "AUC", auc, 8.5/12, 0)
	near(t, "p10", Quantile(all, 0.1), 0.038, 1e-12)
	near(t, "p90", Quantile(all, 0.9), 0.928, 1e-12)
	if !slices.Equal(all, []float64{0.97, 0.40, 0.10, 0.90, 0.40, 0.05, 0.02}) || !slices.Equal(all[:3], refuse) {
		t.Errorf("the inputs were reordered: %v, %v", all, refuse)
	}
}

func TestWorkedExampleOfTheCombiner(t *testing.T) {
	var x [][]float64
	for _, p := range []float64{0.92, 0.30, 0.62, 0.04} {
		x = append(x, []float64{math.Log(p / (1 - p))})
	}
	bias, weights := Logistic(x, []bool{true, true, false, false})
	near(t, "bias", bias, 0.116553, 0)
	near(t, "weight", weights[0], 0.454282, 0)
}

func TestCombinerOfOneLabelStaysFinite(t *testing.T) {
	bias, weights := Logistic([][]float64{{13.8}, {-13.8}, {2}}, []bool{true, true, true})
	if !(bias > 5 && bias < 100 && math.Abs(weights[0]) < 1e-3) {
		t.Errorf("bias %v, weights %v", bias, weights)
	}
}

func TestFiveOfFiveShowsLittle(t *testing.T) {
	near(t, "Lower", Lower(5, 5, 0.05), 0.549, 0.0005)
}

func TestStrictRecallNeeds72Or110Or142Cases(t *testing.T) {
	for misses, n := range []int{72, 110, 142} {
		if Lower(n-misses, n, 0.025) < 0.95 || Lower(n-1-misses, n-1, 0.025) >= 0.95 {
			t.Errorf("%d cases are not the fewest that carry %d misses", n, misses)
		}
	}
}

func TestNoCasesClaimNothing(t *testing.T) {
	near(t, "Lower", Lower(0, 0, 0.05), 0, 0)
	near(t, "Upper", Upper(0, 0, 0.05), 1, 0)
	near(t, "McNemar", McNemar(0, 0), 1, 0)
	near(t, "AtMost", AtMost(-1, 10, 0, 0), 0, 0)
	if _, ok := AUC([]float64{0.9}, nil); ok {
		t.Error("AUC is defined with one label")
	}
	if _, ok := Kappa(7, 0, 0, 0); ok {
		t.Error("Kappa is defined with one label")
	}
	if got := ROC(nil, []float64{0.1}); !slices.Equal(got, []Point{{0, 0}, {1, 1}}) {
		t.Errorf("ROC = %v, want the diagonal", got)
	}
}

func TestProbabilityOnAnEdgeJoinsTheLowerBin(t *testing.T) {
	got := Reliability([]float64{0, 0.25, 1}, []bool{false, true, true}, 4)
	want := []Bin{{From: 0, To: 0.25, MeanP: 0.125, Rate: 0.5, N: 2}, {From: 0.75, To: 1, MeanP: 1, Rate: 1, N: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
