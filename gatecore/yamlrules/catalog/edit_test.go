package catalog

import (
	"os"
	"strings"
	"testing"

	"example.com/intutic/gatecore/rule"
)

func apply(t *testing.T, edit rule.Edit, err error) string {
	t.Helper()
	if err == nil {
		err = edit.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(edit.Path)
	return string(text)
}

func TestAnEditTouchesOnlyItsValues(t *testing.T) {
	monitor := changed(export, "enforce: true\n", "", "  deny_threshold: 0.97\n", "")
	flow := plain + "decision: {select: 'true', instructions: Été, options: {a: A, b: B}, match_option: " +
		"a, abstain_option: b, match_threshold: 0.9}"
	windows := func(text string) string { return "\ufeff" + changed(text, "\n", "\r\n") }
	commented := changed(export, "0.9\n", "0.9   # measured: 0.9\n\n")
	inserted := changed(monitor, "0.9\n", "0.6\n  deny_threshold: 0.75\n", "high\n", "high\nenforce: true\n")
	for before, after := range map[string]string{
		changed(commented, "true", "false"): changed(commented, "0.9 ", "0.6 ", "0.97", "0.75"),
		monitor:                             inserted,
		windows(monitor):                    windows(inserted),
		strings.TrimSpace(monitor):          strings.TrimSpace(inserted),
		flow: changed(flow, "0.9", "0.6, deny_threshold: 0.75", "low\n",
			"low\nenforce: true\n"),
	} {
		dir := folder(t, "r.yaml", before)
		edit, err := only(t, dir, nil).SetBands([]rule.Band{{NoBelow: 0.6, YesAt: 0.75}})
		apply(t, edit, err)
		banded := only(t, dir, nil)
		edit, err = banded.SetRollout(rule.Enforce)
		if got := apply(t, edit, err); got != after || !edit.Changes() {
			t.Errorf("got\n%q\nwant\n%q", got, after)
		}
		if edit.Rule.Hash != banded.Rule.Hash {
			t.Error("enforcing lost the rule its pins")
		}
	}
}

func TestEnforcingARuleWithNoDenyThresholdKeepsItsPins(t *testing.T) {
	e := only(t, folder(t, "r.yaml", changed(export, "true", "false", "  deny_threshold: 0.97\n", "")), nil)
	edit, err := e.SetRollout(rule.Enforce)
	if text := apply(t, edit, err); edit.Rule.Hash != e.Rule.Hash || !strings.HasSuffix(text, "  deny_threshold: 1\n") {
		t.Error(text)
	}
}

func TestAnEditNeverOverwritesAnothersChange(t *testing.T) {
	e := only(t, folder(t, "r.yaml", export), nil)
	if same, err := e.SetBands(e.Rule.Bands()); err != nil || same.Changes() {
		t.Errorf("the same band is a change: %v", err)
	}
	edit, _ := e.SetRollout(rule.Shadow)
	if edit.Line != 5 || edit.Before != "enforce: true" || edit.After != "enforce: false" {
		t.Errorf("the edit shows %+v", edit)
	}
	os.WriteFile(e.Path, []byte(changed(export, "high", "low")), 0o600)
	if _, err := e.SetRollout(rule.Shadow); err == nil || edit.Apply() == nil {
		t.Error("a file that had changed was edited")
	}
}
