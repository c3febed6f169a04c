package snapshot

import (
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

// Summary is what a home's gates run now, as far as can be told without the SOPs or an engine.
type Summary struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	// Damage is why the snapshot cannot be trusted. It is empty for a sound one.
	Damage    advice.Problem `json:"damage"`
	Workspace string         `json:"workspace"`
	// Rules counts the decide rules, and Enforcing those that are stamped enforce and not disabled.
	Rules     int      `json:"rules"`
	Enforcing int      `json:"enforcing"`
	StalePins []string `json:"stalePins"`
}

// Summarise reads the installed snapshot.
func Summarise(h home.Home) Summary {
	summary := Summary{Path: h.SnapshotFile(), StalePins: []string{}}
	s, err := Read(summary.Path)
	if err != nil {
		summary.Installed, summary.Damage = true, advice.Of(err)
		return summary
	}
	summary.Installed, summary.Workspace = s.Digest != "", s.Root
	for _, r := range s.Records() {
		summary.Rules++
		if r.Switched(h).Rollout == rule.Enforce {
			summary.Enforcing++
		}
		summary.StalePins = append(summary.StalePins, pin.StaleNotes(h, r.Rule, r.Pins)...)
	}
	return summary
}
