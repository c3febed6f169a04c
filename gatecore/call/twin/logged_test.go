package twin_test

import (
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/log/decidelog"
)

func TestACallIsTheTwinOfItsLineInTheLog(t *testing.T) {
	for _, command := range twin.WithSecrets {
		c := call.New("Bash", canon.Object{}.With("command", command), "")
		var line decidelog.Decision
		line.SetCall(c)
		logged, _, _ := line.Call()
		if twin.Of(logged) != twin.Of(c) {
			t.Errorf("%s is not the twin of %s", command, logged.Input)
		}
	}
}
