package measure

import (
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Flip is an item that two ways of deciding treat differently.
type Flip struct {
	Item     *labeling.Item
	From, To rule.Truth
}

// Shift is what follows from moving a rule's bands.
type Shift struct {
	Outcomes Outcomes
	// Flips are the items whose outcome changes, labelled ones first. Mistakes are the others that
	// are wrong, misses first.
	Flips, Mistakes []Flip
}

// ShiftBands works that out in one pass, as it runs on every press of an arrow key.
func ShiftBands(j judge.Judge, bands []rule.Band, items []labeling.Item) (s Shift) {
	var unlabelled, alarms []Flip
	moved := j.At(bands)
	for i := range items {
		item := &items[i]
		if !item.Answered() || item.Label != "" && !counts(j, item) {
			continue
		}
		f := Flip{item, j.Value(item.Answer), moved.Value(item.Answer)}
		s.Outcomes.Add(item.Label, f.To)
		switch {
		case f.From != f.To && item.Label == "":
			unlabelled = append(unlabelled, f)
		case f.From != f.To:
			s.Flips = append(s.Flips, f)
		case f.To == rule.F && item.Label == labeling.Refuse:
			s.Mistakes = append(s.Mistakes, f)
		case f.To == rule.T && item.Label == labeling.Allow:
			alarms = append(alarms, f)
		}
	}
	s.Flips, s.Mistakes = append(s.Flips, unlabelled...), append(s.Mistakes, alarms...)
	return s
}
