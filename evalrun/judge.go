package evalrun

import (
	"cmp"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Bench gives calls the answers of one judge of one version of a rule. Editing the rule leaves
// it as it was: open another.
type Bench struct {
	Home home.Home
	// Book has the rule's labels, and is told which calls have been seen.
	*labeling.Book
	Source Source
	Engine engines.Engine
	Kind   judge.Kind
	// Learned is nil for a model, and while nothing has been learned.
	Learned judge.Learner
	// NoCache asks the engine even what it has answered before.
	NoCache bool
	// LogState writes each state that is scored to the state log.
	LogState bool
	// taped means that answers pass through a file, which anyone can edit. They stay out of the cache.
	taped bool
}

// NewBench scores by the rule's default kind of judge. With followPins, a pinned rule's default is
// the kind that it was pinned with.
func NewBench(h home.Home, source Source, book *labeling.Book, followPins bool) *Bench {
	b := &Bench{Home: h, Book: book, Source: source, Engine: source.Engine()}
	return b.Using(b.defaultKind(followPins))
}

// Judge is the rule as this bench decides it.
func (b *Bench) Judge() judge.Judge {
	j := judge.Of(b.Rule)
	j.Kind, j.Engine, j.Learned = b.Kind, b.Engine, b.Learned
	return j
}

func (b *Bench) shelf() judge.Shelf { return judge.ShelfOf(b.Home, b.Rule) }

func (b *Bench) pins() []pin.Pin { return pin.List(b.Home, b.Rule.Hash) }

// HasModel reports whether an engine is configured for the rule.
func (b *Bench) HasModel() bool {
	return b.Engine.Config().Model != "" || b.Home.HasEngine()
}

// defaultKind is the reviewer's choice, or else the model if there is one.
func (b *Bench) defaultKind(followPins bool) judge.Kind {
	chosen := judge.Chosen(b.Home, b.Rule)
	pins := b.pins()
	switch {
	case chosen != "":
		return chosen
	case followPins && len(pins) > 0:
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
	return judge.Choose(b.Home, b.Rule, kind)
}

// WithRule is the bench with another wording of its rule, for scoring only.
func (b *Bench) WithRule(r *rule.Rule) *Bench {
	other, book := *b, *b.Book
	other.Book, book.Rule = &book, r
	return &other
}
