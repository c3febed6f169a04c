package evalrun

import (
	"slices"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/lineage"
)

// trace finds the lineages of the workspace's rules. It takes every rule, since only the absence
// of an old one shows what a new one may be. The books that are open already are used for theirs.
func (p *Project) trace(open ...*labeling.Book) (*lineage.Tree, error) {
	sources, _, err := p.Sources()
	if err != nil {
		return nil, err
	}
	books := slices.Clone(open)
	for _, source := range sources {
		r := source.Rule()
		if slices.ContainsFunc(open, func(b *labeling.Book) bool { return b.Rule.Ref() == r.Ref() }) {
			continue
		}
		book, err := labeling.Open(p.Store, r, p.Root, p.Reviewer)
		if err != nil {
			return nil, err
		}
		books = append(books, book)
	}
	return lineage.Trace(p.Store, p.Root, books)
}

// Orphans lists the histories that a rule could adopt.
func (p *Project) Orphans() ([]lineage.Orphan, error) {
	tree, err := p.trace()
	if err != nil {
		return nil, err
	}
	return lineage.Orphans(p.Store, tree.Vanished())
}

// AdoptHistory gives a rule the labels, seen calls and attempts of a vanished one, for good.
func (p *Project) AdoptHistory(name, old string) (lineage.Orphan, error) {
	scorer, err := p.Open(name)
	if err != nil {
		return lineage.Orphan{}, err
	}
	tree, err := p.trace(scorer.Book)
	if err != nil {
		return lineage.Orphan{}, err
	}
	found, err := tree.Find(old)
	if err != nil {
		return lineage.Orphan{}, err
	}
	history, err := p.Store.History(found.Lineage)
	if err != nil {
		return lineage.Orphan{}, err
	}
	return lineage.Orphan{Forerunner: found, History: history}, tree.Adopt(scorer.Book, found)
}
