package session

import (
	"context"
	"strings"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Save changes labels, in the order asked. They show, and saved is called, once they are on the disk.
func (s *Session) Save(
	items []labeling.Item, change func(*labeling.Book) (labeling.Changes, error), saved func(labeling.Changes),
) {
	book, saving, visit := s.Desk.Book, s.Saving, s.Visits
	for _, item := range items {
		saving[item.ID]++
	}
	s.Work.InOrder(func(context.Context) Then {
		changes, err := change(book)
		return func() {
			for _, item := range items {
				saving[item.ID]--
			}
			switch {
			case s.Failed("Not saved", err):
			case visit != s.Visits: // what is open now may have been read before this was written
				s.Reload(false)
			default:
				hinging := s.hinging(changes)
				s.Apply(changes)
				saved(changes)
				s.resweep(hinging)
			}
		}
	})
}

// HoldKeys makes keys wait until the work that has been queued in order is on screen. It follows
// a change that will move the cursor, so that the next key acts on the call that it moves to.
func (s *Session) HoldKeys() {
	s.holds++
	s.Work.InOrder(func(context.Context) Then { return func() { s.holds-- } })
}

// Unsettle says that the desk is about to be out of date. Keys wait from now until settle has
// been called and the desk has reloaded, so that none acts on what was true before.
func (s *Session) Unsettle() (settle func(then func())) {
	visit := s.Visits
	s.acts++
	return func(then func()) {
		if visit != s.Visits {
			then()
			return
		}
		s.waiting = append(s.waiting, func() { s.acts-- }, then)
		s.Reload(false)
	}
}

// Settled reports whether keys may be taken.
func (s *Session) Settled() bool { return s.acts == 0 && s.holds == 0 }

// Act does something to the open rule, after any labels still being saved, and then reloads it.
func (s *Session) Act(failure string, act func(context.Context, *score.Scorer) (said string, err error)) {
	scorer, settle := s.Desk.Scorer, s.Unsettle()
	s.Work.InOrder(func(ctx context.Context) Then {
		said, err := act(ctx, scorer)
		return func() {
			settle(func() {
				if !s.Failed(failure, err) {
					s.Say("%s", said)
				}
			})
		}
	})
}

// Edit writes a change to the open rule, and hands it to the gate.
func (s *Session) Edit(edit rule.Edit, said string) {
	s.Act("The rule was not changed", func(_ context.Context, scorer *score.Scorer) (string, error) {
		_, note, err := s.Project.Apply(scorer.Rule, edit)
		return But(said, note), err
	})
}

// But puts a caveat, if there is one, in the place of all but the first sentence.
func But(said, caveat string) string {
	if first, _, _ := strings.Cut(said, "."); caveat != "" {
		return first + ", but " + caveat
	}
	return said
}
