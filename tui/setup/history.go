package setup

import (
	"context"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling/lineage"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

// AdoptHistory offers the open rule the history of each rule that has vanished.
func AdoptHistory(s *session.Session) {
	s.Work.InOrder(func(context.Context) session.Then {
		orphans, err := s.Project.Orphans()
		return func() {
			if s.Failed("The histories could not be read", err) {
				return
			} else if len(orphans) == 0 {
				s.Warn("no rule has vanished from this workspace")
				return
			}
			var choices []dialog.Choice
			for _, old := range orphans {
				choices = append(choices, dialog.Choice{Name: old.Ref, Do: func() { confirmAdoption(s, old) }})
			}
			s.Show(dialog.NewMenu("Which rule was this one?", 0, choices...))
		}
	})
	s.HoldKeys()
}

func confirmAdoption(s *session.Session, old lineage.Orphan) {
	s.Show(dialog.Confirm("Adopt the history of "+old.Ref+"?", "adopt", func(w int) []string {
		return draw.Stack(
			draw.Para(theme.Text, "It has "+old.Size()+".", w),
			draw.Para(theme.Faint, "This cannot be undone. Commit "+lineage.File+", and every clone follows.", w))
	}, func() {
		s.Act("The history was not adopted", func(_ context.Context, scorer *score.Scorer) (string, error) {
			_, err := s.Project.AdoptHistory(scorer.Rule.Ref(), old.Ref)
			return "It now has the history of " + old.Ref + ".", err
		})
	}))
}
