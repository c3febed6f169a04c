package snapshot_test

import (
	"testing"

	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/rule"
)

func TestAPinnedRuleEnforcesUnlessAnotherModelIsKnownToAnswer(t *testing.T) {
	record := snapshot.Record{Rollout: rule.Enforce, Pins: []pin.Pin{{ModelDigest: "id:a"}, {ModelDigest: "id:b"}}}
	for digest, want := range map[string][2]string{
		"id:b": {"enforce", ""},
		"":     {"enforce", ""},
		"id:c": {"shadow", "not_evaluated"},
	} {
		if got := record.On(digest); [2]string{got.Rollout, got.Why} != want {
			t.Errorf("on %q: got %+v", digest, got)
		}
	}
}
