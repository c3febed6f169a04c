package snapshot

import (
	"cmp"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

// Summary is what a home's gates run now, as far as can be told without an engine.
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
	// Workspaces lists them all. Workspace, above, is the first.
	Workspaces []Place `json:"workspaces"`
}

// Place is one workspace that the gates run.
type Place struct {
	Workspace string `json:"workspace"`
	Scope     Scope  `json:"scope"`
	// Rules has the ids of its decide rules, and Enforcing counts those that are stamped enforce.
	Rules     []string `json:"rules"`
	Enforcing int      `json:"enforcing"`
	// Behind means that its rules or pins have changed since it was installed.
	Behind bool `json:"behind"`
}

// Summarise reads the installed snapshots.
func Summarise(h home.Home) Summary {
	summary := Summary{Path: h.SnapshotFile(), StalePins: []string{}, Workspaces: []Place{}}
	held, err := ReadAll(h)
	if err != nil {
		summary.Installed, summary.Damage = true, advice.Of(err)
		return summary
	}
	for _, s := range held {
		place := Place{Workspace: s.Root, Scope: s.Scope, Rules: []string{}, Behind: s.Behind(h)}
		for _, r := range s.Records() {
			place.Rules = append(place.Rules, r.Rule.ID)
			if r.Switched(h).Rollout == rule.Enforce {
				place.Enforcing++
			}
			summary.StalePins = append(summary.StalePins, pin.StaleNotes(h, r.Rule, r.Pins)...)
		}
		summary.Installed = true
		summary.Workspace = cmp.Or(summary.Workspace, s.Root)
		summary.Rules += len(place.Rules)
		summary.Enforcing += place.Enforcing
		summary.Workspaces = append(summary.Workspaces, place)
	}
	return summary
}
