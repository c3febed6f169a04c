package lineage

import (
	"fmt"

	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Orphan is the history of a rule that has vanished from the workspace.
type Orphan struct {
	labeling.Forerunner
	store.History
}

func (o Orphan) String() string {
	return fmt.Sprintf("the rule %s has vanished (%s), and the calls that it saw are not fresh for this one",
		o.Ref, o.Size())
}

// Size says how much there is to adopt.
func (o Orphan) Size() string {
	return fmt.Sprintf("labelled calls: %d, seen: %d, attempts: %d", o.Labelled, o.Seen, o.Attempts)
}

// Orphans counts what these rules left.
func Orphans(s *store.Store, rules []labeling.Forerunner) ([]Orphan, error) {
	all := []Orphan{}
	for _, f := range rules {
		history, err := s.History(f.Lineage)
		if err != nil {
			return nil, err
		}
		all = append(all, Orphan{f, history})
	}
	return all, nil
}

// Likeliest is the vanished rule that this one most likely succeeds, or is empty. A rule that has
// been labelled further than that one is taken to be a new one.
func Likeliest(b *labeling.Book) (largest Orphan, err error) {
	orphans, err := Orphans(b.Store, b.Forerunners)
	if len(orphans) == 0 {
		return Orphan{}, err
	}
	for _, o := range orphans {
		if o.Labelled+o.Seen > largest.Labelled+largest.Seen {
			largest = o
		}
	}
	own, err := b.Store.History(b.Lineage)
	if own.Labelled > largest.Labelled {
		return Orphan{}, err
	}
	return largest, err
}
