package session

import (
	"context"
	"errors"
	"hash/maphash"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
)

// Learning is the task that retrains the learned judge.
const Learning = "learning"

type learning struct {
	// Material is what the desk's judge was last learned from, or nil.
	Material *fit.Material
	// LearnErr is why it could not be learned the last time.
	LearnErr error
	// taught is what that attempt went by, and left on the desk.
	taught lessonMark
}

// lessonMark tells whether the judge on the desk is the one that its labels make.
type lessonMark struct {
	labels uint64
	digest string
}

var markSeed = maphash.MakeSeed()

func markOf(d *evalrun.Desk) (mark lessonMark) {
	type said struct {
		call  int64
		label labeling.Label
	}
	mark.labels = maphash.String(markSeed, d.Rule.Hash+string(d.Kind))
	for i := range d.Items {
		if item := &d.Items[i]; !item.Fresh {
			mark.labels += maphash.Comparable(markSeed, said{item.ID, item.Label})
		}
	}
	if d.Learned != nil {
		mark.digest = d.Learned.Digest()
	}
	return mark
}

// Learn retrains the judge in the background if the explore pool has changed. Changes that come
// meanwhile are taken in when it ends.
func (s *Session) Learn() {
	if s.Desk == nil || !s.Desk.Kind.Learns() || s.Work.Task(Learning) != nil {
		return
	}
	mark := markOf(s.Desk)
	if mark == s.taught {
		return
	}
	desk, visit := s.Desk, s.Visits
	explore := exploreItems(desk)
	s.Work.Start(Learning, func(ctx context.Context, _ func(Progress)) Then {
		got, err := teach(ctx, desk.Scorer, explore, desk.Model.Err == nil)
		return func() {
			if visit == s.Visits && s.Desk.Rule.Hash == desk.Rule.Hash && s.Desk.Kind == desk.Kind {
				s.learned(got, err, mark)
			}
			s.Learn()
		}
	})
}

// exploreItems are copies, for a job to work on.
func exploreItems(d *evalrun.Desk) []labeling.Item {
	n := 0
	for i := range d.Items {
		if !d.Items[i].Fresh {
			n++
		}
	}
	explore := make([]labeling.Item, 0, n)
	for i := range d.Items {
		if !d.Items[i].Fresh {
			explore = append(explore, d.Items[i])
		}
	}
	return explore
}

// lesson is a new judge, with its answers to the explore calls.
type lesson struct {
	scorer   *score.Scorer
	model    score.Model
	material *fit.Material
	items    []labeling.Item
}

// teach makes do with a sketch while the labels are few, unless a lesson is shelved, as one from a file may be.
func teach(ctx context.Context, scorer *score.Scorer, explore []labeling.Item, shelved bool) (got lesson, err error) {
	for i := range explore {
		explore[i].Parsed = explore[i].Read()
	}
	got.material, err = fit.Gather(scorer, explore)
	if err != nil {
		return got, err
	}
	got.items = explore
	if got.material.Lacks() == nil {
		got.scorer, err = fit.Teach(scorer, got.material)
	} else if scorer.Kind == judge.Learned && !shelved {
		got.scorer, err = fit.Sketch(scorer, got.material)
	} else {
		err = got.material.Lacks()
	}
	if err != nil {
		return got, err
	}
	got.model = got.scorer.Model(ctx)
	if got.material.Lacks() != nil { // a sketch cannot be registered
		got.model = scorer.Offline(score.ErrUnlearned)
	}
	return got, got.scorer.Reveal(explore, got.model.Digest)
}

func (s *Session) learned(got lesson, err error, mark lessonMark) {
	s.LearnErr = err
	if err == nil {
		// Running jobs hold the old desk, so it stays as it is.
		desk := *s.Desk
		desk.Learn(got.scorer.Learned, got.model)
		s.Desk, s.Material = &desk, got.material
		for i := range got.items {
			item := s.Item(got.items[i].ID)
			if item != nil && !item.Fresh {
				item.Answer, item.Parsed, item.Seen = got.items[i].Answer, got.items[i].Parsed, true
			}
		}
		s.Answers++
		s.Revision++
		s.Score()
	}
	s.taught = lessonMark{mark.labels, markOf(s.Desk).digest}
}

// CannotLearn is why no judge can be learned, unless that is only for want of labels.
func (s *Session) CannotLearn() error {
	if _, tooFew := errors.AsType[*fit.TooFew](s.LearnErr); tooFew || !s.Desk.Kind.Learns() {
		return nil
	}
	return s.LearnErr
}

// Unnamed says why there is no judge to register or to run, or is "".
func (s *Session) Unnamed() string {
	switch err := s.Desk.Model.Err; {
	case errors.Is(err, score.ErrUnlearned):
		return "nothing has been learned yet: 1 labels calls"
	case err != nil:
		return "it needs an engine: M sets one up"
	}
	return ""
}
