package lineage

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// remember adds what only the store knows, as when it is older than the workspace's file. It gives
// entries for the rules that have vanished from this workspace, and finds the unplaced ones where
// the workspace used to be.
func (t *Tree) remember(unplaced []*labeling.Book) (gone []entry, err error) {
	versions, err := t.store.LatestVersions()
	if err != nil {
		return nil, err
	}
	lineages, err := t.store.Names()
	if err != nil {
		return nil, err
	}
	names, known := map[int64]string{}, map[int64]bool{}
	for name, lineage := range lineages {
		names[lineage] = min(name, cmp.Or(names[lineage], name))
	}
	for _, e := range slices.Concat(t.placed, t.vanished) {
		known[lineages[e.Name]] = true
	}
	for _, b := range t.books {
		known[b.Lineage] = true
	}
	for _, v := range slices.Backward(versions) {
		isUnplaced := slices.Contains(unplaced, t.book(v.Ref))
		if known[v.Lineage] || v.Workspace != t.root && !isUnplaced {
			continue
		}
		wording := storedWording(v)
		name := cmp.Or(names[v.Lineage], firstName(v.Ref, wording))
		if v.Workspace == t.root {
			gone = append(gone, entry{Name: name, Ref: v.Ref, Wording: wording})
		} else {
			now := wordingOf(t.book(v.Ref).Rule)
			hasMoved := names[v.Lineage] == "" && isGone(v.Workspace)
			if now != wording && !hasMoved {
				continue
			}
			name = firstName(v.Ref, now)
		}
		known[v.Lineage] = true
		if _, err := t.store.Join(v.Lineage, []string{name}); err != nil {
			return nil, err
		}
	}
	return gone, nil
}

// storedWording falls back on the hash for a version that no longer reads.
func storedWording(v store.Version) string {
	r, err := catalog.Restore(v.Source, v.Origin)
	if err != nil {
		return v.Hash
	}
	return wordingOf(r)
}

func isGone(dir string) bool {
	_, err := os.Stat(dir)
	return errors.Is(err, fs.ErrNotExist)
}
