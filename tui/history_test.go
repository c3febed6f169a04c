package tui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/labeling"
	"example.com/intutic/tui"
)

func TestARuleWithANewIDAndWordingIsOfferedItsHistory(t *testing.T) {
	w := newWorld(t).traffic(explore, 3, "dump prod").label("ada", "prod", labeling.Refuse)
	path := filepath.Join(w.Root, ".intutic", "sops", "data.md")
	text, err := os.ReadFile(path)
	must(t, err)
	reworked := strings.NewReplacer(`"leak"`, `"spill"`, `"ask":"`, `"ask":"Now: `).Replace(string(text))
	must(t, os.WriteFile(path, []byte(reworked), 0o600))

	s := open(t, w.Home, w.Root, tui.Options{}).press("").sees(leak + " has vanished")
	s.press("enter A").sees("Which rule was this one?").press("enter").sees("labelled calls: 3")
	s.press("enter").sees("It now has the history of " + leak)
	counted, _ := labeling.Count(s.Desk.Items)
	equal(t, "refuse labels", counted.Refuse, 3)
}
