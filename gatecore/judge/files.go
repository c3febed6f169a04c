package judge

import (
	"errors"
	"os"

	"example.com/intutic/engines"
	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

// Shelf holds one rule version's learned judges. The latest is replaced by every lesson. One that
// has been registered is kept under its digest, and never changes.
type Shelf struct {
	home home.Home
	rule *rule.Rule
}

// ShelfOf finds a rule's shelf.
func ShelfOf(h home.Home, r *rule.Rule) Shelf { return Shelf{h, r} }

func (s Shelf) path(name string) string { return s.home.Evals(s.rule.Hash, "learned", name) }

func (s Shelf) keptPath(digest, extension string) string {
	return s.home.Evals(s.rule.Hash, pin.KeptFile(digest, extension))
}

// Put makes a lesson the latest.
func (s Shelf) Put(l *learned.Lesson) error {
	if err := home.WriteFile(s.path("latest.lesson"), l.Encode(), 0o600); err != nil {
		return err
	}
	// A hook needs only the classifier, which is a sixth of the lesson.
	return home.WriteFile(s.path("latest.judge"), l.Classifier.Encode(), 0o600)
}

// Lesson is the latest, or nil. A damaged one counts as none, since it can be learned again.
func (s Shelf) Lesson() *learned.Lesson { return readLesson(s.path("latest.lesson")) }

func readLesson(path string) *learned.Lesson {
	data, _ := os.ReadFile(path)
	l, _ := learned.DecodeLesson(data)
	return l
}

// Latest is the latest lesson's classifier, or nil.
func (s Shelf) Latest() *learned.Classifier {
	data, _ := os.ReadFile(s.path("latest.judge"))
	c, _ := learned.Decode(data)
	return c
}

// Keep stores a judge under its digest. A lesson is kept beside its classifier, so that the judge
// can later be measured fairly on the calls that it learned from.
func (s Shelf) Keep(l Learner) error {
	if lesson, isLesson := l.(*learned.Lesson); isLesson {
		if err := home.WriteFile(s.keptPath(l.Digest(), ".lesson"), lesson.Encode(), 0o600); err != nil {
			return err
		}
	}
	return home.WriteFile(s.keptPath(l.Digest(), ".judge"), l.Whole().Encode(), 0o600)
}

// KeptLesson is the lesson behind a kept classifier, or nil.
func (s Shelf) KeptLesson(digest string) *learned.Lesson {
	return readLesson(s.keptPath(digest, ".lesson"))
}

// Kept reads the classifier with a digest, and checks that it is that very one.
func (s Shelf) Kept(digest string) (*learned.Classifier, error) {
	path := s.home.Evidence(s.rule.Hash, pin.KeptFile(digest, ".judge"))
	c, err := readClassifier(path, digest)
	if err != nil {
		return nil, &engines.Error{
			Code:  engines.JudgeDamaged,
			Cause: "the learned judge of " + s.rule.ID + " cannot be used (" + path + "): " + err.Error(),
			Next:  "restore the file, or run intutic decide unpin " + s.rule.ID + " and earn a new pin",
		}
	}
	return c, nil
}

func readClassifier(path, digest string) (*learned.Classifier, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the message has the path
	}
	c, err := learned.Decode(data)
	if err == nil && c.Digest() != digest {
		return nil, errors.New("it has changed since it was registered")
	}
	return c, err
}
