package twin

import (
	"fmt"
	"testing"

	"example.com/intutic/gatecore/call"
)

func TestTwinsDifferOnlyInWhatDoesNotMatter(t *testing.T) {
	one := call.Call{Tool: "Bash", Input: `{"command":"go test"}`, Cwd: "/a"}
	for other, twins := range map[call.Call]bool{
		{Tool: "Bash", Input: `{"command":" go\ttest 2>&1\n","description":"Test"}`, Cwd: "/b"}: true,
		{Tool: "Bash", Input: `{"command":"go test 2>&1 | tail"}`}:                              false,
		{Tool: "Bash", Input: `{"command":"gotest"}`}:                                           false,
		{Tool: "Shell", Input: one.Input}:                                                       false,
		{Tool: "Bash", Input: one.Input, Context: `{"phase":"post"}`}:                           false,
	} {
		if Of(one) == Of(other) != twins || Hash(one) == Hash(other) {
			t.Errorf("%+v: twins should be %v, and the hashes differ", other, twins)
		}
	}
}

// Stores and exports keep these values. They were computed apart from this code, with Python's hashlib.
func TestKeysNeverChange(t *testing.T) {
	one := call.Call{Tool: "Bash", Input: `{"command":"go test"}`, Cwd: "/a"}
	if got, want := fmt.Sprintf("%x %s %v", Hash(one), Of(one), Of(one).HeldBack()), "6d4299676ecffe61c3792c6ed9cba4ed b3e1f90c0936f264 false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
