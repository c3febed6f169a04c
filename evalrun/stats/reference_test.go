package stats

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// table reads rows that testdata/tables.py took from SciPy and scikit-learn.
func table[Row any](t *testing.T, name string) (rows []Row) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(data, &rows)
	}
	if err != nil || len(rows) == 0 {
		t.Fatalf("table %s has %d rows: %v", name, len(rows), err)
	}
	return rows
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestRanksAgreeWithScikitLearn(t *testing.T) {
	for _, row := range table[struct {
		Pos, Neg, X, Y, Q, Quantiles []float64
		AUC                          float64
	}](t, "ranks") {
		auc, _ := AUC(row.Pos, row.Neg)
		near(t, "AUC", auc, row.AUC, 1e-12)
		curve := ROC(row.Pos, row.Neg)
		if len(curve) != len(row.X) {
			t.Fatalf("ROC has %d points, want %d", len(curve), len(row.X))
		}
		for i, point := range curve {
			near(t, "ROC x", point.X, row.X[i], 1e-12)
			near(t, "ROC y", point.Y, row.Y[i], 1e-12)
		}
		for i, q := range row.Q {
			near(t, "Quantile", Quantile(slices.Concat(row.Pos, row.Neg), q), row.Quantiles[i], 1e-12)
		}
	}
}

func TestBoundsAgreeWithSciPy(t *testing.T) {
	for _, row := range table[struct {
		K, N                int
		Alpha, Lower, Upper float64
	}](t, "bounds") {
		near(t, "Lower", Lower(row.K, row.N, row.Alpha), row.Lower, 1e-9)
		near(t, "Upper", Upper(row.K, row.N, row.Alpha), row.Upper, 1e-9)
	}
}

func TestMcNemarAgreesWithSciPy(t *testing.T) {
	for _, row := range table[struct {
		B, C int
		P    float64
	}](t, "mcnemar") {
		near(t, "McNemar", McNemar(row.B, row.C), row.P, row.P*1e-9)
	}
}

func TestKappaAgreesWithScikitLearn(t *testing.T) {
	for _, row := range table[struct {
		Cells [4]int
		Kappa float64
	}](t, "kappa") {
		kappa, ok := Kappa(row.Cells[0], row.Cells[1], row.Cells[2], row.Cells[3])
		if !ok {
			t.Errorf("Kappa%v is undefined", row.Cells)
		}
		near(t, "Kappa", kappa, row.Kappa, 1e-12)
	}
}

func TestAtMostAgreesWithSciPy(t *testing.T) {
	for _, row := range table[struct {
		K, N, SeenK, SeenN int
		Chance             float64
	}](t, "at_most") {
		near(t, "AtMost", AtMost(row.K, row.N, row.SeenK, row.SeenN), row.Chance, 1e-9)
	}
}

func TestLogisticAgreesWithScikitLearn(t *testing.T) {
	for _, row := range table[struct {
		X       [][]float64
		Y       []bool
		Bias    float64
		Weights []float64
	}](t, "logistic") {
		bias, weights := Logistic(row.X, row.Y)
		near(t, "bias", bias, row.Bias, 1e-6)
		for i, want := range row.Weights {
			near(t, "weight", weights[i], want, 1e-6)
		}
	}
}

func TestReliabilityAgreesWithScikitLearn(t *testing.T) {
	for _, row := range table[struct {
		P, Rate, Mean []float64
		Y             []bool
		Bins          int
		Brier         float64
	}](t, "reliability") {
		near(t, "Brier", Brier(row.P, row.Y), row.Brier, 1e-12)
		bins := Reliability(row.P, row.Y, row.Bins)
		if len(bins) != len(row.Rate) {
			t.Fatalf("%d bins, want %d", len(bins), len(row.Rate))
		}
		for i, bin := range bins {
			near(t, "Rate", bin.Rate, row.Rate[i], 1e-12)
			near(t, "MeanP", bin.MeanP, row.Mean[i], 1e-12)
		}
	}
}
