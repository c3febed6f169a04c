package labeling

import (
	"slices"

	"example.com/intutic/store"
)

// Told is what a file says of one reviewer and one call.
type Told struct {
	Call int64
	Opinion
	// Earlier are the labels that the reviewer held before.
	Earlier []Stance
	Origin  Origin
	// Exported means that the file lists a call's opinions in the order in which they were given.
	// After is then the settlement that it has before this one, if any.
	Exported bool
	After    Opinion
	// Overwrite makes it the reviewer's last word, whatever has been heard of them.
	Overwrite bool
}

// News is what came of being told something.
type News int

// The kinds of news.
const (
	// Known changes nothing, since the store says the same.
	Known News = iota
	// Outdated changes nothing, since the reviewer has moved on from it.
	Outdated
	// Taken is a new label or note.
	Taken
	// TakenTooLate is a new label that goes against a settlement of which its file did not know.
	TakenTooLate
)

// Hear adds what is new in t to its call's history, and returns those rows for the store. To hear
// the same thing again is never news, whatever came between.
func (h Histories) Hear(t Told) ([]store.Label, News) {
	review := fold(h[t.Call])
	standing := review.Of(t.Reviewer)
	unheard := after(append(slices.Clip(t.Earlier), t.Stance()), stancesOf(h[t.Call], t.Reviewer))
	if t.Overwrite && len(unheard) == 0 && standing.Stance() != t.Stance() {
		unheard = []Stance{t.Stance()}
	}
	row := store.Label{Call: t.Call, Reviewer: t.Reviewer, Origin: string(t.Origin)}
	firstHand := func(row store.Label) bool { return row.Reviewer == t.Reviewer && !isHearsay(row) }
	if t.Exported && !t.Overwrite && t.Origin == File && !slices.ContainsFunc(h[t.Call], firstHand) {
		row.Origin = string(Hearsay)
	}
	news := Taken
	if settlement, missed := t.missed(review); missed && settlement.Reviewer == t.Reviewer {
		unheard = nil
	} else if missed {
		row.Origin = string(Overruled)
		if t.Label != settlement.Label {
			news = TakenTooLate
		}
	}
	var rows []store.Label
	for _, stance := range unheard {
		row.Act, row.Resolves = string(stance.Label), stance.Resolves
		rows = append(rows, row)
	}
	switch {
	case rows != nil:
	case standing.Stance() != t.Stance():
		return nil, Outdated
	case t.Note == "" || t.Note == standing.Note || !t.Overwrite && h.hasNote(t):
		return nil, Known
	default:
		row.Act = actNote
		rows, news = append(rows, row), Taken
	}
	rows[len(rows)-1].Note = t.Note
	h[t.Call] = append(h[t.Call], rows...)
	return rows, news
}

// after is what is left of told once its start has been found in heard, in order.
func after(told, heard []Stance) []Stance {
	for _, stance := range heard {
		if len(told) > 0 && told[0] == stance {
			told = told[1:]
		}
	}
	return told
}

// missed finds the call's settlement, and reports whether t was exported in ignorance of it.
func (t Told) missed(review Review) (Opinion, bool) {
	at := review.settlement()
	if at < 0 || !t.Exported || t.Overwrite {
		return Opinion{}, false
	}
	settlement := review.Opinions[at]
	if settlement.Reviewer == t.Reviewer {
		return settlement, !t.Resolves && !slices.Contains(t.Earlier, settlement.Stance())
	}
	return settlement, t.After.Reviewer != settlement.Reviewer || t.After.Label != settlement.Label
}

func (h Histories) hasNote(t Told) bool {
	return slices.ContainsFunc(withoutUndoneImports(h[t.Call]), func(row store.Label) bool {
		return row.Reviewer == t.Reviewer && row.Note == t.Note
	})
}

// Touched reports whether anyone has labelled the call.
func (h Histories) Touched(call int64) bool { return fold(h[call]).Touched() }
