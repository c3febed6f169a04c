package ledger

import (
	"testing"

	"example.com/intutic/gatecore/base/home"
)

func FuzzLine(f *testing.F) {
	f.Add(`{"v":1,"kind":"label","lineage":"5d41402abc4b","step":"7","reviewer":"a","act":"allow","tool":"Bash",` +
		`"toolInput":{"command":"ls"}}`)
	f.Add(`{"v":1,"kind":"seen","lineage":"5d41402abc4b","twins":"00000000000000ff 00000000000000fe"}`)
	f.Add(`{"v":1,"kind":"forget","tool":"Bash","twins":"ff"}`)
	f.Add(`{"v":1,"kind":"attempt","lineage":"5d41402abc4b","attempt":{"id":"a","status":"passed"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		given := home.Line{Text: []byte(text), Ended: true}
		label := new(syncing).readLabel(given)
		l, twins, err := parseEvidence(given)
		if err == nil && label.err == nil {
			t.Error("one line reads as two kinds")
		}
		if err == nil && l.Twins != "" && len(spell(twins)) != len(l.Twins) {
			t.Errorf("the keys read as %x", twins)
		}
	})
}
