package trial

import (
	"context"
	"os"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
)

// PinsNow is Pins on the engine's model, or on any if the engine does not answer.
func PinsNow(ctx context.Context, scorer *score.Scorer) ([]Pinned, error) {
	pins, err := Pins(scorer, "")
	if len(pins) == 0 {
		return []Pinned{}, err
	}
	if pin.Learned(scorer.Pins()) != nil && !pin.NeedsModel(scorer.Pins()) {
		return pins, nil
	}
	id, err := scorer.IdentifyModel(ctx)
	if err == nil {
		return Pins(scorer, id.Digest)
	}
	for i := range pins {
		pins[i].flag(pins[i].Current, "no-engine", "the engine does not answer, so this may not be its model")
	}
	return pins, nil
}

// StrayPins lists the home's pins that are of none of the known ones' rules.
func StrayPins(h home.Home, known []Pinned) []Pinned {
	var strays []Pinned
	folders, _ := os.ReadDir(h.Decide("evals"))
	for _, folder := range folders {
		if slices.ContainsFunc(known, func(p Pinned) bool { return p.RuleHash == folder.Name() }) {
			continue
		}
		for _, file := range pin.Files(h, folder.Name()) {
			stray := readPinned(h, folder.Name(), file)
			stray.flag(true, "no-rule", "for no rule of this workspace")
			strays = append(strays, stray)
		}
	}
	return strays
}
