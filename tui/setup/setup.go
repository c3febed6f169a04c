// Package setup has the actions that every screen of the studio offers: the engine, the hook,
// imports and the rules' files. It is not public API.
package setup

import (
	"example.com/intutic/tui/session"
	"example.com/intutic/tui/widget/keys"
)

// Keys are those of the actions.
func Keys(s *session.Session) keys.Set {
	return keys.Set{
		keys.New("I", "", "import calls or labels", func() { chooseImport(s) }),
		keys.New("M", "", "set up the model's engine, and run the canary", func() { configure(s) }),
		keys.New("H", "", "compile the gate, and install its hook", func() { chooseHarness(s) }),
		keys.New("Y", "", "share labels with the team, through a ledger", func() { share(s) }).
			Unless(s.InDemo(), notInDemo),
		keys.New("ctrl+r", "", "read the rules, the logs and the store again", func() {
			s.Reload(true)
			s.Pull()
			s.Share()
		}),
	}
}

const notInDemo = "not in the demo"
