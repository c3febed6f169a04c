package setup

import (
	"context"
	"errors"
	"path/filepath"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ledger"
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

const notSynced = "Not synced"

// share syncs with the workspace's ledger, and asks for a folder if it has none.
func share(s *session.Session) {
	s.Work.InOrder(func(context.Context) session.Then {
		dir, err := ledger.Named(s.Project.Root)
		return func() {
			switch {
			case s.Failed(notSynced, err):
			case dir == "":
				askForLedger(s)
			default:
				previewSharing(s, dir)
			}
		}
	})
	s.HoldKeys()
}

func askForLedger(s *session.Session) {
	s.Show(&dialog.Form{
		Title:  "Share labels with the team",
		Intro:  "A ledger is a folder that git carries. Everyone's studio then syncs with it by itself.",
		Verb:   "see what is shared",
		Fields: []dialog.Field{{Name: "folder", Value: ledger.Usual, Hint: "from the workspace"}},
		Check: func(values []string) error {
			if values[0] == "" {
				return errors.New("name a folder")
			}
			return nil
		},
		Submit: func(values []string) {
			dir := values[0]
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(s.Project.Root, dir)
			}
			previewSharing(s, dir)
		},
	})
}

func previewSharing(s *session.Session, dir string) {
	s.Work.InOrder(func(ctx context.Context) session.Then {
		var sharing ledger.Sharing
		l, err := s.Project.Ledger(dir)
		if err == nil {
			sharing, err = l.Preview(ctx)
		}
		return func() {
			switch {
			case s.Failed(notSynced, err):
			case sharing.Labels == 0:
				syncWith(s, l)
			default:
				lines := func(width int) []string { return sharingLines(sharing, dir, width) }
				page := dialog.Confirm("Share these calls?", "share", lines, func() { syncWith(s, l) })
				page.Full = true
				s.Show(page)
			}
		}
	})
	s.HoldKeys()
}

// mostListed bounds the calls that the page draws.
const mostListed = 1000

func sharingLines(sharing ledger.Sharing, dir string, width int) []string {
	var rows []string
	for _, c := range sharing.Calls[:min(len(sharing.Calls), mostListed)] {
		rows = append(rows, panels.Row(&labeling.Item{Call: c}, "", width))
		for _, note := range sharing.Notes[c.Short()] {
			rows = append(rows, draw.Hang("    ", theme.Faint, "“"+note+"”", width)...)
		}
	}
	return draw.Stack(
		draw.Para(theme.Text, "This writes "+sharing.String()+". Your later labels follow by themselves.", width),
		append(draw.Field("to", dir, width), draw.Field("made in", sharing.Places(), width)...),
		draw.Para(theme.Faint, "intutic labels sync --dry-run prints all of the text.", width),
		rows,
	)
}

func syncWith(s *session.Session, l *ledger.Ledger) {
	l.Approve = func(ledger.Sharing) bool { return true }
	s.Begin("sharing labels", func(ctx context.Context, _ func(session.Progress)) session.Then {
		synced, err := l.Sync(ctx)
		if named, _ := ledger.Named(s.Project.Root); err == nil && named == "" {
			err = ledger.Name(s.Project.Root, l.Dir)
		}
		return func() {
			if !s.Failed(notSynced, err) {
				s.Say("%s Commit the ledger to share it.", synced)
				s.Reload(false)
			}
		}
	})
}
