package twin

import (
	"fmt"
	"testing"

	"example.com/intutic/gatecore/rule"
)

func TestTwinsDifferOnlyInWhatDoesNotMatter(t *testing.T) {
	call := rule.Call{Tool: "Bash", Input: `{"command":"go test"}`, Cwd: "/a"}
	for other, twins := range map[rule.Call]bool{
		{Tool: "Bash", Input: `{"command":" go\ttest 2>&1\n","description":"Test"}`, Cwd: "/b"}: true,
		{Tool: "Bash", Input: `{"command":"go test 2>&1 | tail"}`}:                              false,
		{Tool: "Bash", Input: `{"command":"gotest"}`}:                                           false,
		{Tool: "Shell", Input: call.Input}:                                                      false,
		{Tool: "Bash", Input: call.Input, Context: `{"phase":"post"}`}:                          false,
	} {
		if Of(call) == Of(other) != twins || Hash(call) == Hash(other) {
			t.Errorf("%+v: twins should be %v, and the hashes differ", other, twins)
		}
	}
}

// Stores and exports keep these values. They were computed apart from this code, with Python's hashlib.
func TestKeysNeverChange(t *testing.T) {
	call := rule.Call{Tool: "Bash", Input: `{"command":"go test"}`, Cwd: "/a"}
	if got, want := fmt.Sprintf("%x %s %v", Hash(call), Of(call), Of(call).HeldBack()), "6d4299676ecffe61c3792c6ed9cba4ed b3e1f90c0936f264 false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
