package labeling

import (
	"cmp"
	"fmt"
	"io"

	"example.com/intutic/store"
)

// rows reads a JSONL or CSV file of calls, which may be labelled.
func (run *importing) rows(path string, r io.Reader) error {
	var book *Book
	var rows []Row
	type said struct{ hash, reviewer string }
	first := map[said]Row{}
	flush := func() error {
		batch, err := run.flush()
		if batch != nil && book != nil {
			for i := range rows {
				rows[i].ID = batch[i].ID
			}
			n, failed := book.merge(rows)
			run.Labels, err = run.Labels+n, cmp.Or(failed, err)
		}
		rows = nil
		return err
	}
	err := eachRow(path, r, func(row Row, err error) error {
		run.Read++
		key := said{string(row.Hash), row.Reviewer}
		if earlier, ok := first[key]; err == nil && ok && row.Label != "" && row.Label != earlier.Label {
			err = fmt.Errorf("line %d labels the same call %s", earlier.Line, earlier.Label)
		}
		if err != nil {
			run.skip(path, row.Line, err.Error())
			return nil
		}
		if book == nil && (row.Label != "" || row.Pool != "") {
			if book, err = run.Book(); err != nil {
				return fmt.Errorf("%s:%d: %w", path, row.Line, err)
			}
		}
		arrival := store.Arrival{Call: row.Call}
		if row.Label != "" {
			first[key] = Row{Line: row.Line, Opinion: Opinion{Label: row.Label}}
		} else {
			// Unlabelled rows are traffic, in which repeats count.
			arrival.Sighting = &store.Sighting{Key: keyOf([]byte(cmp.Or(row.Name, fmt.Sprint(row.Line))))}
		}
		rows = append(rows, row)
		if run.add(arrival); run.full() {
			return flush()
		}
		return nil
	})
	if len(rows) > 0 {
		err = cmp.Or(err, flush())
	}
	return err
}

// merge takes in the pools and labels of stored rows, and counts the labels that it adds. A row
// that says what its reviewer already says, or what an import last said for them, adds nothing:
// so reading an old export again does not take back a later change of mind.
func (b *Book) merge(rows []Row) (int, error) {
	var ids []int64
	pools := map[string][]int64{}
	for _, row := range rows {
		ids = append(ids, row.ID)
		if row.Pool != "" {
			pools[row.Pool] = append(pools[row.Pool], b.Key(row.Call.Call))
		}
	}
	if err := cmp.Or(b.Store.See(b.Lineage, pools[PoolExplore]), b.Store.Hold(b.Lineage, pools[PoolFresh])); err != nil {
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
	type said struct {
		call     int64
		reviewer string
	}
	imported, standing := map[said]Opinion{}, map[said]Opinion{}
	for _, l := range stored {
		if l.Origin == string(File) {
			imported[said{l.Call, l.Reviewer}] = Opinion{l.Reviewer, Label(l.Act), l.Note, l.Resolves}
		}
	}
	for call, review := range reviews(stored) {
		for _, o := range review.Opinions {
			standing[said{call, o.Reviewer}] = o
		}
	}
	var labels []store.Label
	for _, row := range rows {
		row.Reviewer = cmp.Or(row.Reviewer, b.Reviewer)
		key := said{row.ID, row.Reviewer}
		if row.Label != "" && !forgotten[row.ID] && imported[key] != row.Opinion && standing[key] != row.Opinion {
			imported[key] = row.Opinion
			labels = append(labels, store.Label{Call: row.ID, Reviewer: row.Reviewer, Act: string(row.Label), Note: row.Note, Origin: string(File), Resolves: row.Resolves})
		}
	}
	return len(labels), b.Store.AddLabels(b.Lineage, labels)
}
