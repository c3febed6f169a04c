package setup

import (
	"context"
	"path/filepath"

	"example.com/intutic/evalrun/report/publish"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/dialog"
)

// Report asks where to write a run's page for a reviewer or an auditor.
func Report(s *session.Session, runID string) {
	intro := "One HTML page with the registration, the marks, " +
		"the charts and the text of the calls that the rule got wrong."
	if s.InDemo() {
		intro += " The demo's own folder is deleted when you quit."
	}
	s.Show(&dialog.Form{Title: "The report", Intro: intro, Verb: "write",
		Fields: []dialog.Field{{Name: "file", Value: filepath.Join(s.Project.Root, s.Desk.Rule.ID+"-report.html")}},
		Submit: func(values []string) {
			s.Act("The report was not written", func(_ context.Context, scorer *score.Scorer) (string, error) {
				res, err := trial.Recall(scorer, runID)
				if err == nil {
					err = publish.WriteHTML(scorer, res, expand(values[0]))
				}
				return "Wrote " + values[0], err
			})
		}})
}
