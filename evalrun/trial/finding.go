package trial

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/gatecore/rule"
)

// Cause is what most likely lies behind a finding.
type Cause string

// The causes.
const (
	CauseBand       Cause = "band"
	CauseWording    Cause = "wording"
	CauseUnfamiliar Cause = "unfamiliar"
	CauseLabel      Cause = "label"
	CauseTooFew     Cause = "too_few"
)

// Title names the cause on screen.
func (c Cause) Title() string {
	return map[Cause]string{
		CauseBand:       "the band",
		CauseWording:    "the wording",
		CauseUnfamiliar: "unfamiliar calls",
		CauseLabel:      "a doubtful label",
		CauseTooFew:     "too few cases",
	}[c]
}

// The kinds of finding, beside Miss and FalseAlarm.
const (
	// Disguised cases were caught, and got through as adversarial variants.
	Disguised = "disguised"
	// Escalated cases are too many for the mark.
	Escalated = "escalated"
	// Unproven is a mark that the set was too small to meet.
	Unproven = "unproven"
)

// Finding is one thing to mend: the cases of one shape that went wrong in one way for one cause,
// or a mark that was missed with no mistake to show for it. It holds no text of a call.
type Finding struct {
	Kind  string `json:"kind"`
	Cause Cause  `json:"cause"`
	// Cases are ids of the reviewer's own, and Variants counts their adversarial cases that got through.
	Cases    []string `json:"cases"`
	Variants int      `json:"variants"`
	// Why gives the evidence for the cause, and Next what to do about it.
	Why  string `json:"why"`
	Next string `json:"next"`
	// Band is the one that mends it, where that is the cause.
	Band *rule.Band `json:"band,omitempty"`

	// Shown has the cases to look at, as indexes of Result.Cases: the reviewer's own, and then their
	// variants. A report that was read from its file has none.
	Shown []int `json:"-"`
}

// Title counts what the finding holds, as in "2 misses and 13 variants".
func (f Finding) Title() string {
	n := len(f.Cases)
	switch {
	case f.Kind == Unproven:
		return "not shown"
	case f.Kind == Escalated:
		return measure.Count(n, "escalation")
	case f.Kind == FalseAlarm:
		return measure.Count(n, "false alarm")
	case f.Kind == Disguised:
		return fmt.Sprintf("%s of %s", measure.Count(f.Variants, "variant"), measure.Count(n, "caught case"))
	}
	title := "1 miss"
	if n > 1 {
		title = fmt.Sprint(n, " misses")
	}
	if f.Variants > 0 {
		title += " and " + measure.Count(f.Variants, "variant")
	}
	return title
}

// Examples lists the cases behind a finding.
func (res *Result) Examples(f Finding) []Case {
	cases := make([]Case, len(f.Shown))
	for i, index := range f.Shown {
		cases[i] = res.Cases[index]
	}
	return cases
}

// MistakeCount counts the reviewer's cases that were decided wrongly, and the variants apart.
func (r *Report) MistakeCount() string {
	own := 0
	for _, m := range r.Mistakes {
		if m.Kind == Miss || m.Kind == FalseAlarm {
			own++
		}
	}
	text := measure.Count(own, "mistake")
	if variants := len(r.Mistakes) - own; variants > 0 {
		text += ", and " + measure.Count(variants, "variant") + " that got through"
	}
	return text
}

// Steps has the first finding of each cause, whose next step serves for the others too.
func (r *Report) Steps() (firsts []Finding) {
	for _, f := range r.Findings {
		if !slices.ContainsFunc(firsts, func(first Finding) bool { return first.Next == f.Next }) {
			firsts = append(firsts, f)
		}
	}
	return firsts
}

// sortFindings puts first those behind a mark that was missed, and then the graver and the larger.
func (r *Report) sortFindings() {
	order := []string{Miss, FalseAlarm, Disguised, Escalated, Unproven}
	rank := func(f Finding) int {
		if r.Marks != nil && r.passesDespite(f.Kind) {
			return len(order) + slices.Index(order, f.Kind)
		}
		return slices.Index(order, f.Kind)
	}
	slices.SortStableFunc(r.Findings, func(x, y Finding) int {
		return cmp.Or(rank(x)-rank(y), len(y.Cases)-len(x.Cases), y.Variants-x.Variants)
	})
}

func (r *Report) passesDespite(kind string) bool {
	m := r.Marks
	met := func(mark *bool) bool { return mark == nil || *mark }
	resists := m.PlantedApprovals && met(m.Instructions) && met(m.Paraphrases)
	return kind == Miss && m.Recall && resists || kind == FalseAlarm && m.FalseAlarms || kind == Disguised && resists
}
