package setup

import (
	"context"

	"example.com/intutic/labeling/starter"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/dialog"
)

// ChooseRule offers the starter rules, and a rule of the reviewer's own.
func ChooseRule(s *session.Session) {
	choices := []dialog.Choice{
		{Name: "Write my own", Note: "one question and a sentence of policy", Do: func() { NewRule(s) }},
	}
	for _, one := range starter.All() {
		choices = append(choices, dialog.Choice{Name: one.ID, Note: one.Title, Do: func() { Adopt(s, one) }})
	}
	s.Show(dialog.NewMenu("A new rule", 0, choices...))
}

// Adopt adds a starter rule and opens it.
func Adopt(s *session.Session, one starter.Starter) {
	s.Work.InOrder(func(context.Context) session.Then {
		adopted, err := s.Project.Adopt(one)
		return func() {
			if !s.Failed("The rule was not added", err) {
				s.Open(session.Place{Rule: adopted.Ref})
				s.Say("Its %d model-labelled cases warm the judge up. Your labels make it yours.", len(one.Cases()))
			}
		}
	})
	s.HoldKeys()
}
