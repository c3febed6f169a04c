package ingest

import (
	"cmp"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/labelfile"
	"example.com/intutic/store"
)

// merging takes one file's labels into a rule.
type merging struct {
	run  *importing
	book *labeling.Book
	// settlements has the last one that the file has told of for each call.
	settlements map[int64]labeling.Opinion
}

// merge takes in the pools and labels of stored rows.
func (m *merging) merge(rows []labelfile.Row) error {
	b := m.book
	if err := m.deal(rows); err != nil {
		return err
	}
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	histories, err := b.Histories(ids)
	if err != nil {
		return err
	}
	forgotten, err := b.Store.Forgotten(ids)
	if err != nil {
		return err
	}
	sweeps, err := b.Sweeps()
	if err != nil {
		return err
	}
	machine, err := labeling.MachineOf(b.Store)
	if err != nil {
		return err
	}
	var labels []store.Label
	for _, row := range rows {
		row.Reviewer = machine.AtHome(row.Reviewer)
		if row.Label == "" || forgotten[row.ID] {
			continue
		}
		if row.Swept && (sweeps.Speaks(store.MixOf(row.Call)) || histories.Touched(row.ID)) {
			continue // it would outlast the sweep here, or contradict someone who read the call
		}
		added, news := histories.Hear(m.told(row))
		labels = append(labels, added...)
		m.run.count(news)
	}
	m.run.steps[b.Lineage], err = b.Store.AddToStep(b.Lineage, m.run.steps[b.Lineage], labels)
	return err
}

func (m *merging) deal(rows []labelfile.Row) error {
	pools := map[string][]int64{}
	for _, row := range rows {
		if row.Pool != "" {
			pools[row.Pool] = append(pools[row.Pool], m.book.Key(row.Call.Call))
		}
	}
	return cmp.Or(
		m.book.Store.See(m.book.Lineage, pools[labeling.PoolExplore]),
		m.book.Store.Hold(m.book.Lineage, pools[labeling.PoolFresh]),
	)
}

func (m *merging) told(row labelfile.Row) labeling.Told {
	told := labeling.Told{
		Call:      row.ID,
		Opinion:   row.Opinion,
		Earlier:   row.Earlier,
		Origin:    labeling.File,
		Exported:  row.Pool != "" && row.Reviewer != "",
		After:     m.settlements[row.ID],
		Overwrite: m.run.Overwrite,
	}
	told.Reviewer = cmp.Or(row.Reviewer, m.book.Reviewer)
	if row.Swept {
		told.Origin = labeling.Swept
	}
	if row.Resolves {
		m.settlements[row.ID] = told.Opinion
	}
	return told
}

func (i *Imported) count(news labeling.News) {
	switch news {
	case labeling.Outdated:
		i.Outdated++
	case labeling.TakenTooLate:
		i.Overruled++
		i.Labels++
	case labeling.Taken:
		i.Labels++
	}
}
