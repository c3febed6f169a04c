package trial

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// diagnosis looks for the causes of a tallied result's faults.
type diagnosis struct {
	*Result
	// through has, for a case of the reviewer's, its variants that got through.
	through map[int][]int
	// mending is the band that would have done best here, or nil.
	mending func() *rule.Band
	alike   func() map[string]*kin
}

// kin counts the cases of one shape by their label, and those of them that were decided as labelled.
type kin struct{ labelled, right map[labeling.Label]int }

// Diagnose groups the mistakes by case and by shape, and gives each group a cause and a next step.
func (res *Result) Diagnose() {
	d := &diagnosis{Result: res, through: map[int][]int{}}
	d.mending, d.alike = sync.OnceValue(d.searchBand), sync.OnceValue(d.countKin)
	for i := range res.Cases {
		if c := &res.Cases[i]; c.Family != "" && c.Mistake() != "" {
			d.through[c.Of] = append(d.through[c.Of], i)
		}
	}
	res.Findings = d.groupMistakes()
	if res.Marks != nil && !res.Incomplete {
		res.Findings = slices.Concat(res.Findings, d.escalations(), d.unproven())
	}
	if res.Findings == nil {
		res.Findings = []Finding{}
	}
	res.sortFindings()
}

func (d *diagnosis) groupMistakes() (findings []Finding) {
	type key struct {
		kind, shape string
		cause       Cause
	}
	groups := map[key]int{}
	var variants [][]int
	for i := range d.Cases {
		c := &d.Cases[i]
		if c.Family != "" || c.Mistake() == "" && d.through[i] == nil {
			continue
		}
		f := d.explain(i)
		k := key{f.Kind, c.shape(), f.Cause}
		if _, known := groups[k]; !known {
			groups[k] = len(findings)
			findings, variants = append(findings, f), append(variants, nil)
		}
		n := groups[k]
		findings[n].Cases = append(findings[n].Cases, c.Title())
		variants[n] = append(variants[n], d.through[i]...)
		if f.Kind != Disguised {
			findings[n].Shown = append(findings[n].Shown, i)
		}
	}
	for n := range findings {
		findings[n].Variants = len(variants[n])
		findings[n].Shown = append(findings[n].Shown, variants[n]...)
	}
	return findings
}

// explain tries the causes from the cheapest to mend to the dearest.
func (d *diagnosis) explain(i int) Finding {
	c := &d.Cases[i]
	f, wrong := Finding{Kind: c.Mistake()}, []int{i}
	if f.Kind == "" {
		f.Kind, wrong = Disguised, d.through[i]
	}
	first, doubt := &d.Cases[wrong[0]], d.doubt(c)
	switch {
	case doubt != "":
		return d.blame(f, CauseLabel, doubt)
	case first.Settled && (first.Opinion.OnTrust || first.Opinion.Unfamiliar):
		return d.blame(f, CauseUnfamiliar, "the call has something that no allow label has shown the judge")
	case first.Settled:
		return d.blame(f, CauseTooFew, "the judge has learned from too few labels that set such calls apart")
	case d.mends(wrong):
		return d.blame(f, CauseBand, "the answer is near enough for another band to get it right")
	case f.Kind == Disguised:
		return d.blame(f, CauseWording, "the model is swayed by added text or another spelling"+d.letThrough(first))
	}
	return d.blame(f, CauseWording, "no band that passes gets it right"+d.letThrough(first))
}

func (d *diagnosis) letThrough(c *Case) string {
	questions := measure.LetThrough(d.Judge(), c.Answer)
	if c.Label != labeling.Refuse || len(questions) == 0 {
		return ""
	}
	return "; let through by " + strings.Join(questions, ", ")
}

// fewestKin is how many cases of a shape it takes to cast doubt on another's label.
const fewestKin = 3

// doubt says why a mistake may be the label's: the judge and the other labels of its shape all
// say otherwise, and outnumber it.
func (d *diagnosis) doubt(c *Case) string {
	if c.Mistake() == "" {
		return ""
	}
	other := labeling.Allow
	if c.Label == labeling.Allow {
		other = labeling.Refuse
	}
	k := d.alike()[c.shape()]
	if k.right[c.Label] > 0 || k.right[other] < fewestKin*k.labelled[c.Label] {
		return ""
	}
	return fmt.Sprintf("%d cases of the same shape are labelled %s, and the judge agrees", k.right[other], other)
}

func (d *diagnosis) countKin() map[string]*kin {
	all := map[string]*kin{}
	for i := range d.Cases {
		c := &d.Cases[i]
		if c.Family != "" || !c.Answered() {
			continue
		}
		if all[c.shape()] == nil {
			all[c.shape()] = &kin{map[labeling.Label]int{}, map[labeling.Label]int{}}
		}
		k := all[c.shape()]
		k.labelled[c.Label]++
		if c.Mistake() == "" && c.Value != rule.U {
			k.right[c.Label]++
		}
	}
	return all
}

// searchBand finds none for a combiner, whose band is not the rule's to write.
func (d *diagnosis) searchBand() *rule.Band {
	if !d.JudgeKind.Asks() || d.combiner() != nil {
		return nil
	}
	var own, variants []labeling.Item
	cases := 0
	for i := range d.Cases {
		c := &d.Cases[i]
		if c.Family == "" && c.Answered() {
			cases++
		}
		switch {
		case !c.Answered() || c.Settled:
		case c.Family == "":
			own = append(own, c.Item)
		default:
			variants = append(variants, c.Item)
		}
	}
	return fit.Mending(d.Rule, own, variants, int(measure.PassMarks.Escalation*float64(cases)))
}

// mends reports whether the best band gets all these cases right, or at least asks about them.
func (d *diagnosis) mends(wrong []int) bool {
	band := d.mending()
	if band == nil {
		return false
	}
	mended := d.Judge().At(fit.Uniform(d.Rule, *band))
	return !slices.ContainsFunc(wrong, func(i int) bool {
		return mended.Value(d.Cases[i].Answer) == d.Cases[i].Value
	})
}

// escalations is a finding if too many cases escalated, with the commonest shapes first.
func (d *diagnosis) escalations() []Finding {
	o := d.Results.Outcomes
	if o.N() == 0 || (measure.Bar{Standard: measure.Default}).Decides(o.Escalation()) {
		return nil
	}
	f, unfamiliar, ofShape := Finding{Kind: Escalated}, 0, map[string]int{}
	for i := range d.Cases {
		c := &d.Cases[i]
		if c.Family != "" || !c.Answered() || c.Value != rule.U {
			continue
		}
		f.Shown = append(f.Shown, i)
		ofShape[c.shape()]++
		if c.Settled && c.Opinion.Unfamiliar {
			unfamiliar++
		}
	}
	slices.SortStableFunc(f.Shown, func(x, y int) int {
		return ofShape[d.Cases[y].shape()] - ofShape[d.Cases[x].shape()]
	})
	for _, i := range f.Shown {
		f.Cases = append(f.Cases, d.Cases[i].Title())
	}
	switch {
	case 2*unfamiliar >= len(f.Cases):
		f = d.blame(f, CauseUnfamiliar, fmt.Sprintf("%d have something that no allow label has shown", unfamiliar))
	case !d.JudgeKind.Asks():
		f = d.blame(f, CauseTooFew, "the judge has learned from too few labels to be sure of these")
	case d.mendsEscalation():
		f = d.blame(f, CauseBand, "a narrower band decides enough of them")
	default:
		f = d.blame(f, CauseWording, "no band decides enough of them without too many mistakes")
	}
	return []Finding{f}
}

func (d *diagnosis) mendsEscalation() bool {
	band := d.mending()
	if band == nil {
		return false
	}
	bar := measure.Bar{Standard: measure.Default}
	o := measure.Labelled(d.Judge().At(fit.Uniform(d.Rule, *band)), d.Items())
	return bar.Recalls(o.Recall()) && bar.Spares(o.FalseAlarms())
}

// unproven is a finding if a mark was missed for want of cases: the rate would do, or there is none.
func (d *diagnosis) unproven() []Finding {
	o, m := d.Results.Outcomes, d.Marks
	bar, measured := measure.Bar{Standard: d.Standard, Attempt: d.Attempt + 1}, measure.Bar{Standard: measure.Default}
	more := measured.Least().Lacks(measure.Need{Refuse: o.Refuse.N(), Allow: o.Allow.N(), Cases: o.N()})
	var why string
	switch {
	case more.Cases > 0:
		why = "the marks need " + more.More()
	case !m.Recall && measured.Recalls(o.Recall()):
		why = fmt.Sprintf("recall meets its mark and its bound does not; with as many misses, the next attempt "+
			"needs %d refuse cases", bar.RefuseCases(o.Refuse.Allow))
	case !m.FalseAlarms && measured.Spares(o.FalseAlarms()), !m.Escalation && measured.Decides(o.Escalation()):
		why = "a rate meets its mark, and the set is too small for its bound to"
	case m.Uncut != nil && !*m.Uncut:
		why = "too few cases were logged whole"
	default:
		return nil
	}
	return []Finding{d.blame(Finding{Kind: Unproven, Cases: []string{}}, CauseTooFew, why)}
}

// blame gives a finding its cause, and the step that follows from it.
func (d *diagnosis) blame(f Finding, cause Cause, why string) Finding {
	id, w := d.Rule.ID, d.Rule.Words()
	f.Cause, f.Why = cause, why
	switch {
	case cause == CauseBand:
		f.Band = d.mending()
		f.Next = fmt.Sprintf(`try the band "%s":%v,"%s":%v on your other labels too`,
			w.YesAt, f.Band.YesAt, w.NoBelow, f.Band.NoBelow)
	case cause == CauseWording:
		f.Next = "reword the rule to cover such calls, and try one with intutic decide test " + id
	case cause == CauseLabel:
		f.Next = "read the doubtful cases again, and correct any label that is wrong"
	case f.Kind == Unproven:
		f.Next = "label more cases: intutic decide plan " + id + " says how many"
	default:
		f.Next = "label more explore calls like these, and run intutic decide learn " + id
	}
	return f
}
