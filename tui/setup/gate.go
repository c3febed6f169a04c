package setup

import (
	"context"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/tui/session"

	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

func chooseHarness(s *session.Session) {
	choices := []dialog.Choice{{Name: "Only compile the rules for the gate", Do: func() { install(s, nil, false) }}}
	for _, h := range harness.All {
		choice := dialog.Choice{Name: "Install the hook into " + h.Name, Note: h.ID, Do: func() {
			install(s, []harness.Harness{h}, true)
		}}
		if s.InDemo() {
			choice.Why = notInDemo
		}
		choices = append(choices, choice)
	}
	s.Show(dialog.NewMenu("The gate", 0, choices...))
}

// install first shows, as a dry run, which of a harness's files would change.
func install(s *session.Session, into []harness.Harness, dryRun bool) {
	s.Work.InOrder(func(context.Context) session.Then {
		changes, err := s.Project.InstallGate(into, dryRun)
		return func() {
			s.Reload(false)
			switch {
			case s.Failed("The gate was not installed", err):
			case dryRun && len(changes) > 0:
				s.Show(dialog.Confirm("Install the hook into "+into[0].Name+"?", "install",
					func(w int) (lines []string) {
						for _, c := range changes {
							lines = append(lines, draw.Field(c.Action, c.Path, w)...)
						}
						return draw.Stack(
							lines,
							draw.Para(theme.Faint,
								"Your other settings stay. intutic gates uninstall takes it out again.", w),
						)
					}, func() { install(s, into, false) }))
			case dryRun:
				install(s, into, false)
			case into == nil:
				s.Say("Compiled the rules for the gate.")
			default:
				s.Say("The %s hook is installed (%s changed). %s",
					into[0].Name, measure.Count(len(changes), "file"), into[0].Next)
			}
		}
	})
}
