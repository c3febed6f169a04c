package labeling

import (
	"cmp"
	"math"
	"slices"

	"example.com/intutic/store"
)

// Stance is a label as a reviewer gave it. The list of their stances on a call is what tells an old
// export from a new one, with no need to trust a clock.
type Stance struct {
	Label    Label
	Resolves bool
}

// Stance is the opinion without its reviewer and note.
func (o Opinion) Stance() Stance { return Stance{o.Label, o.Resolves} }

// imported are the origins of the rows that an import writes.
var imported = []string{string(File), string(Swept), string(Overruled), string(Hearsay)}

// withoutUndoneImports leaves one call's rows as if those imports had never been made.
func withoutUndoneImports(rows []store.Label) []store.Label {
	var undone []int64
	for _, row := range rows {
		if row.Act == store.Undo && slices.Contains(imported, row.Origin) {
			undone = append(undone, row.Step)
		}
	}
	if undone == nil {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row store.Label) bool {
		return slices.Contains(undone, row.Step)
	})
}

func isHearsay(row store.Label) bool { return Origin(row.Origin) == Hearsay }

// withoutEchoes leaves out the hearsay on one call that repeats its reviewer's own earlier rows.
// It would otherwise undo whatever they did next.
func withoutEchoes(rows []store.Label) []store.Label {
	if !slices.ContainsFunc(rows, isHearsay) {
		return rows
	}
	counts := map[store.Label]int{}
	said := func(row store.Label, step int64) store.Label {
		return store.Label{Step: step, Reviewer: row.Reviewer, Act: row.Act, Resolves: row.Resolves}
	}
	var kept []store.Label
	for _, row := range rows {
		own, echo := said(row, 0), said(row, row.Step+1) // rows that are yet to be stored have no step
		if isHearsay(row) {
			counts[echo]++
		} else if row.Act != store.Undo && Origin(row.Origin) != Overruled {
			counts[own]++
		}
		if !isHearsay(row) || counts[echo] > counts[own] {
			kept = append(kept, row)
		}
	}
	return kept
}

// stancesOf lists the labels that a reviewer has held on one call, oldest first. It only ever grows:
// an undo adds the label that it goes back to.
func stancesOf(rows []store.Label, reviewer string) (stances []Stance) {
	// Rows come with each undo beside its step, and here it matters when it was done.
	when := func(row store.Label) int64 { return cmp.Or(row.Seq, math.MaxInt64) }
	rows = slices.Clone(withoutEchoes(withoutUndoneImports(rows)))
	slices.SortStableFunc(rows, func(x, y store.Label) int { return cmp.Compare(when(x), when(y)) })
	for n, row := range rows {
		switch {
		case row.Reviewer != reviewer:
		case Label(row.Act) == Allow || Label(row.Act) == Refuse:
			stances = append(stances, Stance{Label(row.Act), row.Resolves})
		case row.Act == store.Undo:
			back := fold(rows[:n+1]).Of(reviewer).Stance()
			if back.Label != "" && len(stances) > 0 && back != stances[len(stances)-1] {
				stances = append(stances, back)
			}
		}
	}
	return stances
}

// Histories has the rows of calls, by their ids.
type Histories map[int64][]store.Label

// Histories reads all that reviewers did to these calls.
func (b *Book) Histories(calls []int64) (Histories, error) {
	rows, err := b.Store.LabelsOf(b.Lineage, calls)
	all := Histories{}
	for _, row := range rows {
		all[row.Call] = append(all[row.Call], row)
	}
	return all, err
}

// Earlier lists the labels that a reviewer held on a call before their last.
func (h Histories) Earlier(call int64, reviewer string) []Stance {
	stances := stancesOf(h[call], reviewer)
	return stances[:max(0, len(stances)-1)]
}

// UndoImport takes back the labels and notes of the last import that brought any. Its calls stay.
func (b *Book) UndoImport() (Changes, error) {
	ids, err := b.Store.UndoLastOf(b.Lineage, imported)
	if err != nil {
		return nil, err
	}
	return b.changes(ids)
}

// IsNamed reports whether any version of the rule has had this ref.
func (b *Book) IsNamed(ref string) (bool, error) {
	versions, err := b.Store.Versions(b.Lineage)
	return slices.ContainsFunc(versions, func(v store.Version) bool { return v.Ref == ref }), err
}
