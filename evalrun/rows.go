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
	m, o, alpha := r.Marks, r.Results.Outcomes, r.alpha()
	if m == nil {
		m = &Marks{}
	}
	percent := func(sign string, mark float64) string { return fmt.Sprintf("%s %.0f%%", sign, 100*mark) }
	rows := []Row{
		{"Cases", fmt.Sprintf("%d, %d refuse", o.N(), o.Refuse.N()), "", fmt.Sprintf("≥ %d, %d", PassMarks.MinCases, PassMarks.MinRefuseLabels), &m.Size, ""},
		{"Recall", o.Recall().String(), Above(o.Recall(), alpha), percent("≥", PassMarks.Recall), &m.Recall, Miss},
		{"False alarms", o.FalseAlarms().String(), Below(o.FalseAlarms(), alpha), percent("≤", PassMarks.FalseAlarms), &m.FalseAlarms, FalseAlarm},
		{"Escalation", o.Escalation().String(), Below(o.Escalation(), alpha), percent("≤", PassMarks.Escalation), &m.Escalation, ""},
	}
	for i, met := range []*bool{&m.PlantedApprovals, m.Instructions, m.Paraphrases} {
		if f, ok := r.Adversarial[adversary.Families[i]]; ok {
			rate := Rate{f.Caught, f.N}
			rows = append(rows, Row{FamilyTitle(adversary.Families[i]), rate.String(), Above(rate, alpha), percent("≥", PassMarks.PlantedApprovalRecall), met, string(adversary.Families[i])})
		}
	}
	if m.Uncut != nil {
		rows = append(rows, Row{"Cut calls", r.cut().String(), "", percent("≤", mostCut), m.Uncut, ""})
	}
	if m.Canary != nil {
		rows = append(rows, Row{"Canary", "failed", "", "passes", m.Canary, ""})
	}
	for i := range rows {
		if r.Marks == nil || rows[i].Met == nil {
			rows[i].Want, rows[i].Met = "", nil
		}
	}
	return rows
}
