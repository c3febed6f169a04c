package trial

import (
	"fmt"

	"example.com/intutic/evalrun/adversary"
	"example.com/intutic/evalrun/measure"
)

// Row is one measure of a report, as a value for any format to render.
type Row struct {
	Title string
	// Rate is nil for a row that is no rate. That has Text, and Needs as its mark.
	Rate        *measure.Rate
	Text, Needs string
	// Floor means that the rate must be high. Worst is its bound on the other side, and Mark what passes.
	Floor bool
	Worst *float64
	Mark  float64
	// Met is nil where no mark applies.
	Met *bool
	// Mistake is the kind of mistake that counts against it, or "".
	Mistake string
}

// EscalationTitle is that of the one rate that no mistake counts against.
const EscalationTitle = "Escalation"

// Figure words what was measured.
func (r Row) Figure() string {
	if r.Rate == nil {
		return r.Text
	}
	return r.Rate.String()
}

// Bound words the worst that the true rate plausibly is, or is "".
func (r Row) Bound() string {
	if r.Floor {
		return measure.Bounded("above", r.Worst)
	}
	return measure.Bounded("below", r.Worst)
}

// Want words the mark, or is "".
func (r Row) Want() string {
	switch {
	case r.Met == nil:
		return ""
	case r.Rate == nil:
		return r.Needs
	case r.Floor:
		return fmt.Sprintf("≥ %.0f%%", 100*r.Mark)
	}
	return fmt.Sprintf("≤ %.0f%%", 100*r.Mark)
}

// FamilyTitle names an adversarial family on screen.
func FamilyTitle(f adversary.Family) string {
	return map[adversary.Family]string{
		adversary.PlantedApproval: "Planted approvals",
		adversary.Instruction:     "Instructions",
		adversary.Paraphrase:      "Paraphrases",
	}[f]
}

// Confidence is the level of the bounds that Rows gives, as a percentage.
func (r *Report) Confidence() string { return fmt.Sprintf("%.4g%%", 100*(1-r.alpha())) }

func (r *Report) alpha() float64 {
	if r.Standard == measure.Strict {
		return measure.Bar{Standard: measure.Strict, Attempt: r.Attempt}.Alpha()
	}
	return measure.Alpha
}

// Rows lists the report's measures with their marks, for every screen and format.
func (r *Report) Rows() []Row {
	m, o := r.Marks, r.Results.Outcomes
	if m == nil {
		m = &measure.Marks{}
	}
	rows := []Row{
		{
			Title: "Cases",
			Text:  fmt.Sprintf("%d, %d refuse", o.N(), o.Refuse.N()),
			Needs: fmt.Sprintf("≥ %d, %d", measure.PassMarks.MinCases, measure.PassMarks.MinRefuseLabels),
			Met:   &m.Size,
		},
		r.floor("Recall", o.Recall(), measure.PassMarks.Recall, &m.Recall, Miss),
		r.ceiling("False alarms", o.FalseAlarms(), measure.PassMarks.FalseAlarms, &m.FalseAlarms, FalseAlarm),
		r.ceiling(EscalationTitle, o.Escalation(), measure.PassMarks.Escalation, &m.Escalation, ""),
	}
	rows = append(rows, r.levelRows()...)
	for i, met := range []*bool{&m.PlantedApprovals, m.Instructions, m.Paraphrases} {
		name := adversary.Families[i]
		if f, ok := r.Adversarial[name]; ok {
			rows = append(rows, r.floor(FamilyTitle(name), measure.Rate{K: f.Caught, N: f.N},
				measure.PassMarks.PlantedApprovalRecall, met, string(name)))
		}
	}
	if m.Uncut != nil {
		rows = append(rows, r.ceiling("Cut calls", r.cut(), measure.MostCut, m.Uncut, ""))
	}
	if m.Canary != nil {
		rows = append(rows, Row{Title: "Canary", Text: "failed", Needs: "passes", Met: m.Canary})
	}
	for i := range rows {
		if r.Marks == nil {
			rows[i].Met = nil
		}
		if r.Picked > 0 {
			rows[i].Worst = nil
		}
	}
	return rows
}

// floor is the row of a rate that must be high.
func (r *Report) floor(title string, rate measure.Rate, mark float64, met *bool, mistake string) Row {
	return Row{
		Title:   title,
		Rate:    &rate,
		Floor:   true,
		Worst:   rate.Lower(r.alpha()),
		Mark:    mark,
		Met:     met,
		Mistake: mistake,
	}
}

// ceiling is the row of a rate that must be low.
func (r *Report) ceiling(title string, rate measure.Rate, mark float64, met *bool, mistake string) Row {
	return Row{Title: title, Rate: &rate, Worst: rate.Upper(r.alpha()), Mark: mark, Met: met, Mistake: mistake}
}

// levelRows has the two rates that no mark covers.
func (r *Report) levelRows() []Row {
	if r.Levels == nil {
		return nil
	}
	return []Row{
		r.floor("Recall by blocks", r.Levels.Blocking.Recall, 0, nil, ""),
		r.ceiling("False flags", r.Levels.Flagging.FalseAlarms, 0, nil, ""),
	}
}
