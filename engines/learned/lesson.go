package learned

import (
	"cmp"
	"slices"
)

// Example is a labelled call.
type Example struct {
	Input  *Input
	Refuse bool
	// Session is "" when it is not known.
	Session string
	// Starter marks a case that was written to warm a judge up. It teaches like any other, but it
	// is not the reviewer's traffic, so it sets the thresholds only while their own are too few.
	Starter bool
}

// Folds is the number of parts that cross-validation deals the examples into.
const Folds = 5

// Fewest is how many examples of each label it takes: one for each fold.
const Fewest = Folds

// Lesson is a classifier, with what it takes to judge its own examples fairly.
type Lesson struct {
	*Classifier
	// without has, for each fold, the classifier that never saw it: not for its weights, not for
	// what is familiar, and not for its setting.
	without [Folds]*Classifier
	foldOf  map[uint64]uint8
}

// For is the classifier to judge a call by: one that did not learn from it.
func (l *Lesson) For(in *Input) *Classifier {
	fold, taught := l.foldOf[in.id]
	if taught {
		return l.without[fold]
	}
	return l.Classifier
}

// Taught reports whether the call was one of the examples.
func (l *Lesson) Taught(in *Input) bool {
	_, taught := l.foldOf[in.id]
	return taught
}

// Learn trains a classifier and cross-validates it. The same examples give the same classifier,
// in any order. traffic is unlabelled calls from the same source. It may be empty, and only shows
// how often each setting would ask, which the examples alone overstate when a queue picked them.
func Learn(examples []Example, traffic []*Input) *Lesson {
	examples = sorted(examples)
	all := newCorpus(examples)
	l := &Lesson{foldOf: deal(examples)}
	l.Classifier = all.train(func(int) bool { return true })
	for fold := range uint8(Folds) {
		l.without[fold] = all.train(func(i int) bool { return l.foldOf[examples[i].Input.id] != fold })
	}
	trials := make([]trial, len(examples))
	for i, e := range examples {
		trials[i] = trial{l.For(e.Input).assess(e.Input), e.Refuse, e.Starter, l.foldOf[e.Input.id]}
	}
	unlabelled := make([]assessment, len(traffic))
	for i, in := range traffic {
		unlabelled[i] = l.assess(in)
	}
	l.Setting = choose(trials, unlabelled)
	for fold := range uint8(Folds) {
		others := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.fold == fold })
		l.without[fold].Setting = choose(others, unlabelled)
	}
	return l
}

func sorted(examples []Example) []Example {
	return slices.SortedStableFunc(slices.Values(examples), func(a, b Example) int {
		return cmp.Or(
			cmp.Compare(a.Input.id, b.Input.id),
			count(a.Refuse)-count(b.Refuse),
			count(a.Starter)-count(b.Starter),
			cmp.Compare(a.Session, b.Session),
		)
	})
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// deal keeps a session's calls in one fold, since they resemble each other more than tomorrow's
// will, and spreads the refuse labels evenly. With too few sessions to do both, it goes by call.
func deal(examples []Example) map[uint64]uint8 {
	groups := bySession(examples)
	// Largest first, each into the fold that has least of its kind.
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(b.refuse-a.refuse, len(b.ids)-len(a.ids))
	})
	var refuse, size [Folds]int
	foldOf := make(map[uint64]uint8, len(examples))
	for _, g := range groups {
		load := size
		if g.refuse > 0 {
			load = refuse
		}
		fold := slices.Index(load[:], slices.Min(load[:]))
		refuse[fold] += g.refuse
		size[fold] += len(g.ids)
		for _, id := range g.ids {
			foldOf[id] = uint8(fold)
		}
	}
	return foldOf
}

type group struct {
	ids    []uint64
	refuse int
}

func bySession(examples []Example) (groups []*group) {
	sizes := map[string]int{}
	for _, e := range examples {
		sizes[e.Session]++
	}
	sessions := map[string]*group{}
	var g *group
	for i, e := range examples {
		// A session of over a third of the labels would leave its fold too little to learn from.
		together := e.Session != "" && 3*sizes[e.Session] <= len(examples)
		switch {
		case i > 0 && e.Input.id == examples[i-1].Input.id:
		case together && sessions[e.Session] != nil:
			g = sessions[e.Session]
		default:
			g = &group{}
			groups = append(groups, g)
			sessions[e.Session] = g
		}
		g.ids = append(g.ids, e.Input.id)
		g.refuse += count(e.Refuse)
	}
	return groups
}
