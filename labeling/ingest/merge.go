package ingest

import (
	"cmp"
	"slices"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/labelfile"
	"example.com/intutic/store"
)

// voice is one reviewer on one call.
type voice struct {
	call     int64
	reviewer string
}

// past is what a store has heard from a voice.
type past struct {
	standing, imported labeling.Opinion
	// here lists the labels given in this store, as long as no import has come after them.
	here []labeling.Label
}

// repeats reports whether a row is no news: it says what its reviewer says, or what an import last
// said for them, or what they said here before. So an old export takes back no change of mind.
func (p past) repeats(o labeling.Opinion) bool {
	return o == p.standing || o == p.imported || o.Label != p.standing.Label && slices.Contains(p.here, o.Label)
}

func pasts(stored []store.Label) map[voice]past {
	all := map[voice]past{}
	for _, l := range stored {
		v := voice{l.Call, l.Reviewer}
		p := all[v]
		if l.Origin == string(labeling.File) || l.Origin == string(labeling.Swept) {
			p.imported = labeling.Opinion{
				Reviewer: l.Reviewer,
				Label:    labeling.Label(l.Act),
				Note:     l.Note,
				Resolves: l.Resolves,
			}
			p.here = nil
		} else {
			p.here = append(p.here, labeling.Label(l.Act))
		}
		all[v] = p
	}
	for call, review := range labeling.ReviewsOf(stored) {
		for _, o := range review.Opinions {
			p := all[voice{call, o.Reviewer}]
			p.standing = o
			all[voice{call, o.Reviewer}] = p
		}
	}
	return all
}

// merge takes in the pools and labels of stored rows, and counts the labels that it adds.
func merge(b *labeling.Book, rows []labelfile.Row) (int, error) {
	var ids []int64
	pools := map[string][]int64{}
	for _, row := range rows {
		ids = append(ids, row.ID)
		if row.Pool != "" {
			pools[row.Pool] = append(pools[row.Pool], b.Key(row.Call.Call))
		}
	}
	if err := cmp.Or(
		b.Store.See(b.Lineage, pools[labeling.PoolExplore]),
		b.Store.Hold(b.Lineage, pools[labeling.PoolFresh]),
	); err != nil {
		return 0, err
	}
	stored, err := b.Store.LabelsOf(b.Lineage, ids)
	if err != nil {
		return 0, err
	}
	forgotten, err := b.Store.Forgotten(ids)
	if err != nil {
		return 0, err
	}
	sweeps, err := b.Sweeps()
	if err != nil {
		return 0, err
	}
	heard, reviews := pasts(stored), labeling.ReviewsOf(stored)
	var labels []store.Label
	for _, row := range rows {
		row.Reviewer = cmp.Or(row.Reviewer, b.Reviewer)
		origin := labeling.File
		if row.Swept {
			origin = labeling.Swept
		}
		if row.Swept && (sweeps.Speaks(store.MixOf(row.Call)) || reviews[row.ID].Touched()) {
			continue // it would outlast the sweep here, or contradict someone who read the call
		}
		if v := (voice{row.ID, row.Reviewer}); row.Label != "" && !forgotten[row.ID] && !heard[v].repeats(row.Opinion) {
			heard[v] = past{standing: row.Opinion}
			labels = append(labels, store.Label{
				Call:     row.ID,
				Reviewer: row.Reviewer,
				Act:      string(row.Label),
				Note:     row.Note,
				Origin:   string(origin),
				Resolves: row.Resolves,
			})
		}
	}
	return len(labels), b.Store.AddLabels(b.Lineage, labels)
}
