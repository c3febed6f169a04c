package evalrun

import (
	"context"
	"os"
	"slices"

	"example.com/intutic/gatecore/policy/pin"
)

// PinsNow is Pins on the engine's model, or on any if the engine does not answer.
func (b *Bench) PinsNow(ctx context.Context) ([]Pinned, error) {
	pins, err := b.Pins("")
	if len(pins) == 0 {
		return []Pinned{}, err
	}
	if pin.Learned(b.pins()) != nil && !pin.NeedsModel(b.pins()) {
		return pins, nil
	}
	id, err := b.identifyModel(ctx)
	if err == nil {
		return b.Pins(id.Digest)
	}
	for i := range pins {
		pins[i].flag(pins[i].Current, "no-engine", "the engine does not answer, so this may not be its model")
	}
	return pins, nil
}

// Pins lists every pin in the home: those of the workspace's rules, and then any others.
func (p *Project) Pins(ctx context.Context) ([]Pinned, error) {
	benches, _, err := p.OpenAll()
	if err != nil {
		return nil, err
	}
	all := []Pinned{}
	for _, b := range benches {
		pins, err := b.PinsNow(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, pins...)
	}
	folders, _ := os.ReadDir(p.Home.Decide("evals"))
	for _, folder := range folders {
		if slices.ContainsFunc(all, func(known Pinned) bool { return known.RuleHash == folder.Name() }) {
			continue
		}
		for _, file := range pin.Files(p.Home, folder.Name()) {
			stray := readPinned(p.Home, folder.Name(), file)
			stray.flag(true, "no-rule", "for no rule of this workspace")
			all = append(all, stray)
		}
	}
	return all, nil
}
