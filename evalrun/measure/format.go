package measure

import (
	"fmt"
	"maps"
	"slices"

	"example.com/intutic/gatecore/rule"
)

// Percent writes a share, or a dash for none.
func Percent(share *float64) string {
	if share == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100**share)
}

// Formula writes a combiner out.
func Formula(c *rule.Combiner) string {
	text := fmt.Sprintf("%.3f", c.Bias)
	for _, name := range slices.Sorted(maps.Keys(c.Weights)) {
		sign, w := "+", c.Weights[name]
		if w < 0 {
			sign, w = "−", -w
		}
		text += fmt.Sprintf(" %s %.3f·logit(%s)", sign, w, name)
	}
	return "sigmoid(" + text + ")"
}

// DescribeBand puts a band in a rule's own words.
func DescribeBand(b rule.Band, w rule.Words) string {
	return fmt.Sprintf("%s %v, %s %v", w.NoBelow, b.NoBelow, w.YesAt, b.YesAt)
}

// Chance words a chance of passing, and never rounds to a certainty.
func Chance(v *float64) string {
	switch {
	case v == nil:
		return "unknown"
	case *v < 0.01:
		return "<1%"
	case *v > 0.99:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100**v)
}

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Decimal writes an AUC, or a dash for none.
func Decimal(v *float64) string {
	if v == nil {
		return "–"
	}
	return fmt.Sprintf("%.3f", *v)
}

// Milliseconds writes a time in the unit that suits it.
func Milliseconds(ms float64) string {
	switch {
	case ms < 1:
		return fmt.Sprintf("%.0f µs", 1000*ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", ms/1000)
}

// Above words a bound from below, to the nearest tenth of a percent.
func Above(r Rate, alpha float64) string { return Bounded("above", r.Lower(alpha)) }

// Below is Above for a bound from above.
func Below(r Rate, alpha float64) string { return Bounded("below", r.Upper(alpha)) }

// Bounded words a bound on one side, or is "" for none.
func Bounded(side string, v *float64) string {
	if v == nil {
		return ""
	}
	return side + " " + Percent(v)
}
