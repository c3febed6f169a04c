package session

import (
	"context"
	"maps"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling"
)

// Sweep saves what the reviewer says of groups. A sweep labels no call by name, so the desk reloads.
func (s *Session) Sweep(v labeling.Verdict) {
	s.Act("Not swept", func(_ context.Context, scorer *score.Scorer) (string, error) {
		done, err := scorer.Book.Sweep(v)
		return done.String(), err
	})
}

// Undo takes back the reviewer's last step. It tells of a sweep itself, and leaves all else to undone.
func (s *Session) Undo(undone func(labeling.Changes)) {
	var groups []string
	undo := func(b *labeling.Book) (labeling.Changes, error) {
		step, err := b.Undo()
		groups = step.Groups
		return step.Changes, err
	}
	s.Save(nil, undo, func(changes labeling.Changes) {
		if groups == nil {
			undone(changes)
			return
		}
		s.Unsettle()(func() { s.Say("undone: what you said of %s", labeling.NameGroups(groups)) })
	})
}

// hinging lists the calls of a change that reopen groups by it, or no longer do.
func (s *Session) hinging(changes labeling.Changes) []labeling.Item {
	refuses := func(r labeling.Review) bool { return r.Label == labeling.Refuse || r.Conflict }
	if !s.Desk.Sweeps.Any() {
		return nil
	}
	return slices.DeleteFunc(s.Items(slices.Collect(maps.Keys(changes))), func(item labeling.Item) bool {
		return refuses(item.Review) == refuses(changes[item.ID]) || !s.Desk.Sweeps.Hinges(item)
	})
}

// resweep shows what such a change has done to the other calls of those groups.
func (s *Session) resweep(hinging []labeling.Item) {
	if len(hinging) == 0 {
		return
	}
	s.Unsettle()(func() {
		if groups := s.Desk.Sweeps.ReopenedBy(hinging...); groups != nil {
			s.Warn("that reopens " + labeling.NameGroups(groups) + ": b sweeps again, u undoes")
		}
	})
}
