// Package lineage keeps a rule with its history through renaming, rewording, moving and cloning.
// The store knows a rule by its hash and its place; a file in the workspace gives it a name that
// outlasts both. It is not public API.
package lineage

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Tree is the lineages of a workspace.
type Tree struct {
	store *store.Store
	root  string
	// books has the rules that the workspace has now, and placed their entries.
	books  []*labeling.Book
	placed []entry
	// vanished has the entries of the others. Those of generation 0 are known only to the store.
	vanished []entry
	text     []byte
}

// wordingOf stands for a rule's questions. Bands and tools are no part of it.
func wordingOf(r *rule.Rule) string {
	var parts [][]string
	for _, q := range r.Questions {
		parts = append(parts, append([]string{q.Ask}, q.Options...))
	}
	slices.SortFunc(parts, slices.Compare)
	return canon.SHA256(string(home.JSON(parts, "")))[:12]
}

// firstName is what any clone calls a rule that has no name yet.
func firstName(ref, wording string) string { return canon.SHA256(ref + "\n" + wording)[:12] }

func idOf(ref string) string { return ref[strings.LastIndex(ref, "#")+1:] }

// Trace gives the books, which are all of a workspace's rules, their lineages and forerunners, and
// brings the workspace's file up to date.
func Trace(s *store.Store, root string, books []*labeling.Book) (*Tree, error) {
	entries, text, err := read(root)
	if err != nil {
		return nil, err
	}
	t := &Tree{store: s, root: root, books: books, text: text}
	unplaced := t.placeByRef(entries)
	remembered, err := t.remember(unplaced)
	if err != nil {
		return nil, err
	}
	t.vanished = append(t.vanished, remembered...)
	generation := 1
	for _, e := range entries {
		generation = max(generation, e.Generation+1)
	}
	for _, b := range t.placeByLikeness(unplaced) {
		t.place(b, t.newEntry(b, entries, generation))
	}
	if err := t.join(); err != nil {
		return nil, err
	}
	// A checkout that cannot be written to still works: the store remembers the names.
	_ = t.save()
	return t, nil
}

func (t *Tree) place(b *labeling.Book, e entry) {
	e.Ref, e.Wording, e.Generation = b.Rule.Ref(), wordingOf(b.Rule), max(e.Generation, 1)
	t.placed = append(t.placed, e)
}

func (t *Tree) book(ref string) *labeling.Book {
	if i := slices.IndexFunc(t.books, func(b *labeling.Book) bool { return b.Rule.Ref() == ref }); i >= 0 {
		return t.books[i]
	}
	return nil
}

// placeByRef takes the entries whose rule is where it was, and returns the rules that have none.
func (t *Tree) placeByRef(entries []entry) (unplaced []*labeling.Book) {
	for _, e := range entries {
		if b := t.book(e.Ref); b != nil {
			t.place(b, e)
		} else {
			t.vanished = append(t.vanished, e)
		}
	}
	return slices.DeleteFunc(slices.Clone(t.books), func(b *labeling.Book) bool {
		return slices.ContainsFunc(t.placed, func(e entry) bool { return e.Ref == b.Rule.Ref() })
	})
}

// placeByLikeness gives a new rule the entries of a vanished one that had its id or its wording. It
// does not guess between two, since lineages that have become one cannot be parted.
func (t *Tree) placeByLikeness(unplaced []*labeling.Book) []*labeling.Book {
	for _, key := range []func(ref, wording string) string{
		func(ref, wording string) string { return idOf(ref) + "#" + wording },
		func(ref, _ string) string { return idOf(ref) },
		func(_, wording string) string { return wording },
	} {
		newcomers, gone := map[string]int{}, map[string][]string{}
		for _, b := range unplaced {
			newcomers[key(b.Rule.Ref(), wordingOf(b.Rule))]++
		}
		for _, e := range t.vanished {
			k := key(e.Ref, e.Wording)
			if !slices.Contains(gone[k], e.Ref) {
				gone[k] = append(gone[k], e.Ref)
			}
		}
		unplaced = slices.DeleteFunc(unplaced, func(b *labeling.Book) bool {
			k := key(b.Rule.Ref(), wordingOf(b.Rule))
			if newcomers[k] != 1 || len(gone[k]) != 1 {
				return false
			}
			t.hand(b, func(e entry) bool { return e.Ref == gone[k][0] })
			return true
		})
	}
	return unplaced
}

// hand gives a rule some of the vanished entries.
func (t *Tree) hand(b *labeling.Book, chosen func(entry) bool) {
	t.vanished = slices.DeleteFunc(t.vanished, func(e entry) bool {
		if chosen(e) {
			t.place(b, e)
		}
		return chosen(e)
	})
}

// newEntry starts a lineage, unless the rule has the wording that another has just given up. Then
// it is that rule under a new id, and both go on from one history.
func (t *Tree) newEntry(b *labeling.Book, entries []entry, generation int) entry {
	wording := wordingOf(b.Rule)
	for _, e := range entries {
		holder := t.book(e.Ref)
		if e.Wording == wording && holder != nil && wordingOf(holder.Rule) != wording {
			return e
		}
	}
	return entry{Name: firstName(b.Rule.Ref(), wording), Generation: generation}
}

// join makes the store agree with the entries, and then the books with the store.
func (t *Tree) join() error {
	for _, e := range t.placed {
		if _, err := t.store.Join(t.book(e.Ref).Lineage, []string{e.Name}); err != nil {
			return err
		}
	}
	for _, e := range t.vanished {
		if _, err := t.store.Join(0, []string{e.Name}); err != nil {
			return err
		}
	}
	lineages, err := t.store.Names()
	if err != nil {
		return err
	}
	for _, e := range t.placed {
		t.book(e.Ref).Lineage = lineages[e.Name]
	}
	for i, e := range t.vanished {
		t.vanished[i].lineage = lineages[e.Name]
	}
	for _, b := range t.books {
		t.hand(b, func(e entry) bool { return e.lineage == b.Lineage })
	}
	for _, b := range t.books {
		b.Forerunners = t.forerunners(b)
	}
	return nil
}

// forerunners are the vanished rules that came before this one. Which of them it succeeds, if any,
// only its author knows.
func (t *Tree) forerunners(b *labeling.Book) (all []labeling.Forerunner) {
	generation := 0
	for _, e := range t.placed {
		if e.Ref == b.Rule.Ref() {
			generation = max(generation, e.Generation)
		}
	}
	for _, e := range t.vanished {
		earlier := e.Generation < generation
		if e.Generation == 0 {
			earlier = e.lineage < b.Lineage
		}
		if earlier && !slices.ContainsFunc(all, func(f labeling.Forerunner) bool { return f.Lineage == e.lineage }) {
			all = append(all, labeling.Forerunner{Ref: e.Ref, Lineage: e.lineage})
		}
	}
	return all
}

func (t *Tree) save() error {
	onlyStored := func(e entry) bool { return e.Generation == 0 }
	return write(t.root, slices.DeleteFunc(slices.Concat(t.placed, t.vanished), onlyStored), t.text)
}

// Names lists a name of each lineage that the workspace has or once had.
func (t *Tree) Names() (names []string) {
	for _, e := range slices.Concat(t.placed, t.vanished) {
		names = append(names, e.Name)
	}
	return names
}

// Vanished lists the rules whose history no rule has.
func (t *Tree) Vanished() (all []labeling.Forerunner) {
	for _, e := range t.vanished {
		if !slices.ContainsFunc(all, func(f labeling.Forerunner) bool { return f.Lineage == e.lineage }) {
			all = append(all, labeling.Forerunner{Ref: e.Ref, Lineage: e.lineage})
		}
	}
	return all
}

// Find resolves the id or ref of a vanished rule.
func (t *Tree) Find(name string) (labeling.Forerunner, error) {
	var refs []string
	var found []labeling.Forerunner
	for _, f := range t.Vanished() {
		refs = append(refs, f.Ref)
		if name == f.Ref || name == idOf(f.Ref) {
			found = append(found, f)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(refs) == 0:
		return labeling.Forerunner{}, advice.Errorf("no rule has vanished from %s, so none can be adopted", t.root).
			Next("a rule that kept its id or its wording has kept its history; one that still exists keeps its own")
	}
	return labeling.Forerunner{}, advice.Errorf("%q does not name one of the vanished rules", name).
		Next("name one of: %s", strings.Join(refs, ", "))
}

// Adopt gives one of the tree's books the history of a vanished rule, for good. Every clone
// follows once it has the file.
func (t *Tree) Adopt(b *labeling.Book, old labeling.Forerunner) error {
	t.hand(b, func(e entry) bool { return e.lineage == old.Lineage })
	if err := t.save(); err != nil {
		return err
	}
	return t.join()
}
