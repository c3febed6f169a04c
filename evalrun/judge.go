package evalrun

import (
	"cmp"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
)

// Judge is the rule as this bench decides it.
func (b *Bench) Judge() judge.Judge {
	j := judge.Of(b.Rule)
	j.Kind, j.Engine, j.Learned = b.Kind, b.Engine, b.Learned
	return j
}

func (b *Bench) shelf() judge.Shelf { return judge.ShelfOf(b.Project.Home, b.Rule) }

func (b *Bench) pins() []pin.Pin { return pin.List(b.Project.Home, b.Rule.Hash) }

// HasModel reports whether an engine is configured for the rule.
func (b *Bench) HasModel() bool {
	return b.Engine.Config().Model != "" || b.Project.Home.HasEngine()
}

// defaultKind is the reviewer's choice, or else the model if there is one.
func (b *Bench) defaultKind() judge.Kind {
	chosen := judge.Chosen(b.Project.Home, b.Rule)
	pins := b.pins()
	switch {
	case chosen != "":
		return chosen
	case b.Project.FollowPins && len(pins) > 0:
		return judge.KindOf(cmp.Or(pin.Learned(pins), &pins[0]).ModelDigest)
	case b.HasModel():
		return judge.Model
	}
	return judge.Learned
}

// Using is the bench under a kind of judge, with the latest lesson if there is one.
// With "" the kind stays as it is.
func (b *Bench) Using(kind judge.Kind) *Bench {
	other := *b
	other.Kind, other.Learned = cmp.Or(kind, b.Kind), nil
	if !other.Kind.Learns() {
		return &other
	}
	lesson := b.shelf().Lesson()
	if lesson != nil {
		other.Learned = lesson
	}
	return &other
}

// Under is the bench with the very judge that a digest names, whatever has been learned since.
func (b *Bench) Under(digest string) (*Bench, error) {
	other := *b
	other.Kind, other.Learned = judge.KindOf(digest), nil
	learnedDigest, _ := pin.Split(digest)
	if learnedDigest == "" {
		return &other, nil
	}
	kept, err := b.shelf().Kept(learnedDigest)
	if err != nil {
		return nil, err
	}
	other.Learned = kept
	return &other, nil
}

// Prefer makes a kind of judge the rule's default on this machine. It changes no pin.
func (b *Bench) Prefer(kind judge.Kind) error {
	if kind.Learns() {
		if err := b.Source.Learnable(); err != nil {
			return err
		}
	}
	return judge.Choose(b.Project.Home, b.Rule, kind)
}

// retireOthers removes the pins of other learned judges, which would take precedence over the
// one just earned.
func (b *Bench) retireOthers(earned string) error {
	for _, p := range b.pins() {
		if judge.KindOf(p.ModelDigest) == judge.Model || sameLearned(p.ModelDigest, earned) {
			continue
		}
		if _, err := pin.Remove(b.Project.Home, b.Rule.Hash, p.ModelDigest); err != nil {
			return advice.Errorf("cannot replace the older pin: %w", err).
				Next("correct the permissions, and run the command again")
		}
	}
	return nil
}

// sameLearned reports whether two judges differ in nothing but their models.
func sameLearned(a, b string) bool {
	learnedA, _ := pin.Split(a)
	learnedB, _ := pin.Split(b)
	return learnedA == learnedB && judge.KindOf(a) == judge.KindOf(b)
}
