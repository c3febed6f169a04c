package decidelog

import (
	"encoding/hex"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
)

func TestALoggedCallIsFoundByTheIDThatTheGateComputes(t *testing.T) {
	for name, command := range map[string]string{
		"plain":        "git push --force",
		"a secret":     "mysql -h db.prod -phunter2 shop",
		"cut":          "echo " + strings.Repeat("long ", 2000),
		"a known key":  "echo swordfish-key",
		"quotes an id": `echo '"id":"000000000000"'`,
	} {
		for _, released := range []bool{false, true} {
			h := home.Home{Dir: t.TempDir()}
			c := call.New("Bash", canon.Object{}.With("command", command), "/work")
			d := Decision{Head: Head{V: 1, Event: EventDecision, At: "2026-03-01T10:00:00.000Z"}}
			d.SetCall(c, "swordfish-key")
			logged, _, _ := d.Call()
			hash := twin.Hash(logged)
			stored, id := hex.EncodeToString(hash[:6]), IDOf(c)
			if id != stored && name != "a known key" {
				t.Errorf("%s: the gate says %s, and the store %s", name, id, stored)
			}
			if released {
				d.ID, id = "", stored
			}
			if err := Write(h, d); err != nil {
				t.Fatal(err)
			}
			found, err := Find(h, id)
			if got, _, _ := found.Call(); err != nil || got != logged {
				t.Errorf("%s: found %v, %v", name, got, err)
			}
			if _, err := Find(h, "000000000000"); err == nil {
				t.Errorf("%s: found a call that was never logged", name)
			}
		}
	}
}
