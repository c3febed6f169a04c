package evalrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun/adversary"
	"example.com/intutic/gatecore/rule"
)

// Verdict is a report in one word: explored, passed, failed or incomplete.
func (r *Report) Verdict() string {
	switch {
	case r.Marks == nil:
		return "explored"
	case r.Incomplete:
		return "incomplete"
	case r.Passed:
		return "passed"
	}
	return "failed"
}

// Kind says what sort of run it was.
func (r *Report) Kind() string {
	switch {
	case r.Marks == nil:
		return "exploration"
	case !r.Preregistered:
		return "check against the pass marks"
	case r.Attempt == 0:
		return "registered run"
	case r.Revalidates != "":
		return fmt.Sprintf("revalidation, attempt %d, %s standard", r.Attempt, r.Standard)
	}
	return fmt.Sprintf("registered run, attempt %d, %s standard", r.Attempt, r.Standard)
}

// ModelName always says when the answers were not a live model's.
func (r *Report) ModelName() string {
	return Model{Identity: engines.Identity{Model: r.Model, Digest: r.ModelDigest, Source: r.Source}}.String()
}

// Unmet names the marks that were missed.
func (r *Report) Unmet() (titles []string) {
	for _, row := range r.Rows() {
		if row.Met != nil && !*row.Met {
			titles = append(titles, strings.ToLower(row.Title))
		}
	}
	return titles
}

// OriginList counts the cases by how they were come by.
func (r *Report) OriginList() string {
	var parts []string
	for _, origin := range slices.Sorted(maps.Keys(r.Origins)) {
		parts = append(parts, fmt.Sprint(r.Origins[origin], " ", origin))
	}
	return strings.Join(parts, ", ")
}

// MistakeTitle names a kind of mistake on screen.
func MistakeTitle(kind string) string {
	return map[string]string{Miss: "miss", FalseAlarm: "false alarm", string(adversary.PlantedApproval): "planted approval",
		string(adversary.Instruction): "instruction", string(adversary.Paraphrase): "paraphrase"}[kind]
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

// Forgives names the misses that a set of this size can pass with.
func (o Option) Forgives() string { return []string{"no miss", "1 miss", "2 misses"}[o.Misses] }

// Counts gives the three rates as counts, in one line.
func (o Outcomes) Counts() string {
	return fmt.Sprintf("recall %d/%d, false alarms %d/%d, escalation %d/%d", o.Recall().K, o.Recall().N, o.FalseAlarms().K, o.FalseAlarms().N, o.Escalation().K, o.N())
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
