package evalrun

import (
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
)

// worthSweeping is how many unlabelled calls make a sweep quicker than reading them.
const worthSweeping = 200

// stillStarting is how many labels a reviewer may give one by one before the sweep is no longer urged.
const stillStarting = 30

// AuditsDue counts the swept calls that await an audit, in the explore pool and in the fresh one.
func (d *Desk) AuditsDue() (due [2]int) {
	for i := range d.Items {
		if item := &d.Items[i]; item.Audit && item.BySweep && item.Fresh {
			due[1]++
		} else if item.Audit && item.BySweep {
			due[0]++
		}
	}
	return due
}

// Sweepable says how a sweep would shorten the labelling of the fresh pool, or is "".
func (d *Desk) Sweepable() string {
	unlabelled, offered := 0, 0
	for i := range d.Items {
		if item := &d.Items[i]; item.Fresh && !item.Touched() && !item.Skipped {
			unlabelled++
			if d.Sweeps.Allows(item.Mix) {
				offered++
			}
		}
	}
	switch {
	case offered > 0:
		return "sweep the new calls of swept groups"
	case !d.Sweeps.Begun() && 2*unlabelled >= worthSweeping:
		return "sweep the harmless groups of commands"
	}
	return ""
}

// nextToSweep is what sweeping asks for before any other labelling, or "".
func (d *Desk) nextToSweep(explore labeling.Tally) string {
	if due := d.AuditsDue(); due != [2]int{} {
		return "audit " + measure.Count(due[0]+due[1], "swept call") + " (b, then t)"
	}
	if slices.ContainsFunc(d.Items, labeling.Item.IsOffered) {
		return "sweep the new calls of swept groups (b, then o)"
	}
	starting := explore.Allow+explore.Refuse < stillStarting && !d.Sweeps.Begun()
	if starting && 2*explore.Unlabelled >= worthSweeping {
		return "sweep the harmless groups of commands (b)"
	}
	return ""
}
