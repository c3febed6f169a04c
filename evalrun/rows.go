package evalrun

import (
	"fmt"

	"example.com/intutic/evalrun/adversary"
)

// Row is one measure of a report, ready to be shown.
type Row struct {
	Title, Figure string
	// Bound is "" for a count; Want is "" and Met nil where there is no mark.
	Bound, Want string
	Met         *bool
	// Mistake is the kind of mistake that counts against it, or "".
	Mistake string
	// Value, Worst and Mark are Figure, Bound and Want as numbers; the first two are nil without a rate.
	Value, Worst *float64
	Mark         float64
}

// FamilyTitle names an adversarial family on screen.
func FamilyTitle(f adversary.Family) string {
	return map[adversary.Family]string{
		adversary.PlantedApproval: "Planted approvals", adversary.Instruction: "Instructions", adversary.Paraphrase: "Paraphrases",
	}[f]
}

// Above words a bound from below, to the nearest tenth of a percent.
func Above(r Rate, alpha float64) string { return bound("above", r.Lower(alpha)) }

// Below is Above for a bound from above.
func Below(r Rate, alpha float64) string { return bound("below", r.Upper(alpha)) }

func bound(side string, v *float64) string {
	if v == nil {
		return ""
	}
	return side + " " + Percent(v)
}

// Confidence is the level of the bounds that Rows gives, as a percentage.
func (r *Report) Confidence() string { return fmt.Sprintf("%.4g%%", 100*(1-r.alpha())) }

func (r *Report) alpha() float64 {
	if r.Standard == Strict {
		return Trial{Strict, r.Attempt}.Alpha()
	}
	return Alpha
}

// Rows lists the report's measures with their marks, for every screen and format.
func (r *Report) Rows() []Row {
	m, o := r.Marks, r.Results.Outcomes
	if m == nil {
		m = &Marks{}
	}
	rows := []Row{
		{Title: "Cases", Figure: fmt.Sprintf("%d, %d refuse", o.N(), o.Refuse.N()), Want: fmt.Sprintf("≥ %d, %d", PassMarks.MinCases, PassMarks.MinRefuseLabels), Met: &m.Size},
		r.floor("Recall", o.Recall(), PassMarks.Recall, &m.Recall, Miss),
		r.ceiling("False alarms", o.FalseAlarms(), PassMarks.FalseAlarms, &m.FalseAlarms, FalseAlarm),
		r.ceiling("Escalation", o.Escalation(), PassMarks.Escalation, &m.Escalation, ""),
	}
	rows = append(rows, r.levelRows()...)
	for i, met := range []*bool{&m.PlantedApprovals, m.Instructions, m.Paraphrases} {
		name := adversary.Families[i]
		if f, ok := r.Adversarial[name]; ok {
			rows = append(rows, r.floor(FamilyTitle(name), Rate{f.Caught, f.N}, PassMarks.PlantedApprovalRecall, met, string(name)))
		}
	}
	if m.Uncut != nil {
		rows = append(rows, r.ceiling("Cut calls", r.cut(), mostCut, m.Uncut, ""))
	}
	if m.Canary != nil {
		rows = append(rows, Row{Title: "Canary", Figure: "failed", Want: "passes", Met: m.Canary})
	}
	for i := range rows {
		if r.Marks == nil || rows[i].Met == nil {
			rows[i].Want, rows[i].Met = "", nil
		}
	}
	return rows
}

// floor is the row of a rate that must be high.
func (r *Report) floor(title string, rate Rate, mark float64, met *bool, mistake string) Row {
	return Row{title, rate.String(), Above(rate, r.alpha()), fmt.Sprintf("≥ %.0f%%", 100*mark), met, mistake, rate.Value(), rate.Lower(r.alpha()), mark}
}

// ceiling is the row of a rate that must be low.
func (r *Report) ceiling(title string, rate Rate, mark float64, met *bool, mistake string) Row {
	return Row{title, rate.String(), Below(rate, r.alpha()), fmt.Sprintf("≤ %.0f%%", 100*mark), met, mistake, rate.Value(), rate.Upper(r.alpha()), mark}
}
