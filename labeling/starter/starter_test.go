package starter_test

import (
	"testing"

	"example.com/intutic/gatecore/call/shell"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/starter"
)

func TestEveryStarterHasARuleAndDistinctCasesThatParse(t *testing.T) {
	for _, s := range starter.All() {
		if r := s.Rule(); r.ID != s.ID || r.Rollout != "shadow" || s.Title == "" {
			t.Errorf("%s: %+v", s.ID, r)
		}
		counts, met := map[labeling.Label]int{}, map[string]bool{}
		for _, c := range s.Cases() {
			if _, err := shell.Parse(c.Command); err != nil || met[c.Command] {
				t.Errorf("%s: %q is a repeat, or does not parse: %v", s.ID, c.Command, err)
			}
			counts[c.Label]++
			met[c.Command] = true
		}
		if counts[labeling.Refuse] < 50 || counts[labeling.Allow] < 50 {
			t.Errorf("%s has %v", s.ID, counts)
		}
	}
}
