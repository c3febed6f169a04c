package band

import (
	"context"
	"slices"
	"strings"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/report/printout"
	"example.com/intutic/evalrun/score"

	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
)

// calibrate fits a combiner to the answers on screen, and proposes it only when asked to.
func (m *Screen) calibrate() {
	d := m.Desk
	items := slices.Concat(fit.Split(d.Items))
	m.Begin("calibrating", func(ctx context.Context, _ func(session.Progress)) session.Then {
		c, err := fit.Combiner(d.Rule, items)
		if ctx.Err() != nil {
			return nil
		}
		return func() {
			if !m.Still(d) || m.Desk.Rule.Hash != d.Rule.Hash || m.Failed("No combiner", err) {
				return
			}
			c.ModelDigest = d.Model.Digest
			page := dialog.Confirm("Propose this combiner?", "propose", func(w int) (lines []string) {
				for line := range strings.Lines(printout.Calibration(d.Rule, c)) {
					lines = append(lines, draw.Wrap(strings.TrimSuffix(line, "\n"), w)...)
				}
				return lines
			}, func() {
				m.Act("Not proposed", func(_ context.Context, scorer *score.Scorer) (string, error) {
					return "Proposed. 3 registers it in place of `when`.", fit.Propose(scorer, c, d.Model.Digest)
				})
			})
			page.Full = true
			m.Show(page)
		}
	})
}
