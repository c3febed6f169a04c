package session

import (
	"context"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling/ledger"
)

const syncing = "syncing"

// sharing is how the studio stands with the workspace's ledger.
type sharing struct {
	// syncQueued asks for another sync after this one. The others keep a notice from being repeated.
	syncQueued, toldWithheld bool
	toldTrouble              string
}

// Share syncs with the workspace's ledger in the background, if it names one.
func (s *Session) Share() {
	s.syncQueued = s.Work.Task(syncing) != nil
	s.Work.Start(syncing, func(ctx context.Context, _ func(Progress)) Then {
		synced, err := s.Project.SyncNamed(ctx)
		stopped := ctx.Err() != nil
		return func() {
			if stopped {
				return
			}
			s.tellOfSync(synced, err)
			if synced.Received != (ledger.Moved{}) {
				s.Reload(false)
			}
			if s.syncQueued {
				s.Share()
			}
		}
	})
}

func (s *Session) tellOfSync(synced ledger.Synced, err error) {
	trouble := ""
	if err != nil {
		trouble = "not synced: " + err.Error()
	} else if synced.SkippedCount > 0 {
		trouble = "skipped " + synced.Skipped[0].Problem().Cause
	}
	switch {
	case trouble != "" && trouble != s.toldTrouble:
		s.Warn(trouble)
	case synced.Withheld > 0 && !s.toldWithheld:
		s.toldWithheld = true
		s.Warn("the team's ledger lacks " + measure.Count(synced.Withheld, "label") + " of yours: Y shares them")
	case synced.Received.Labels+synced.Received.Sweeps+synced.Received.Attempts > 0:
		s.Say("From the ledger: %s.", synced.Received)
	}
	s.toldTrouble = trouble
}
