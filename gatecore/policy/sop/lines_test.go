package sop_test

import (
	"slices"
	"testing"

	"example.com/intutic/gatecore/policy/sop"
)

func TestEveryRuleLineIsKeptInOrderWhateverItsIndentation(t *testing.T) {
	line := func(id string) string {
		return `decide: {"id":"` + id + `","on":"tool_call","tools":["Bash","Edit"],` +
			`"questions":{"q":{"type":"yes_no","ask":"One, two, or three?"}},"when":"q"}`
	}
	text := fenced("owner: ops", "\t"+line("first"), `decide: {"id":"half"}`, "decide: [", "    "+line("last"))
	var got []string
	for _, e := range sop.Parse("a.md", text).Entries {
		if e.Rule != nil {
			got = append(got, e.Rule.ID+": "+e.Rule.Questions[0].Ask)
		} else {
			got = append(got, e.Problem.ID+": unreadable")
		}
	}
	want := []string{"first: One, two, or three?", "half: unreadable", ": unreadable", "last: One, two, or three?"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
