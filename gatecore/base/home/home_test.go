package home_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func wantError(t *testing.T, err error, cause, next string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", cause)
	}
	if first, rest, _ := strings.Cut(advice.Of(err).String(), "\n"); !strings.Contains(first, cause) ||
		!strings.Contains(rest, next) {
		t.Errorf("got %q, want %q and then %q", err, cause, next)
	}
}

func TestTheFlagBeatsTheVariableWhichBeatsTheDefault(t *testing.T) {
	user, variable, flag := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for _, c := range [][3]string{
		{flag, variable, flag},
		{"", variable, variable},
		{"", "", filepath.Join(user, ".intutic")},
	} {
		t.Setenv(home.Variable, c[1])
		if h, err := home.Find(c[0]); h.Dir != c[2] || err != nil || h.IsDefault() != (c[1] == "") {
			t.Errorf("%q: got %s (%v)", c, h.Dir, err)
		}
	}
}

func TestASettingKeepsTheOthersAndNeverOverwritesABrokenFile(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	must(t, os.WriteFile(h.ConfigFile(), []byte("\ufeff"+`{"theirs":[1]}`), 0o600))
	must(t, h.SetSilent(true))
	must(t, h.RecordWorkspace(h.Dir))
	if root, err := h.Workspace(""); root != h.Dir || err != nil || !h.Silent() ||
		!strings.Contains(read(t, h.ConfigFile()), "theirs") {
		t.Errorf("the file is %s", read(t, h.ConfigFile()))
	}

	const broken = `{"interventionMode":"SILENT_LOG",`
	must(t, os.WriteFile(h.ConfigFile(), []byte(broken), 0o600))
	wantError(t, h.RecordWorkspace(h.Dir), "config.json", "correct the file")
	if h.Silent() || read(t, h.ConfigFile()) != broken {
		t.Error("a broken file silenced the gate, or was replaced")
	}
}

func TestConfiguringForgetsWhatWasMeasuredOfAnotherModel(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	for _, step := range []struct {
		change engines.Settings
		q95Ms  float64
	}{
		{engines.Settings{Model: "a", Q95Ms: 9.0}, 9},
		{engines.Settings{Model: "a", Parallel: 2.0}, 9},
		{engines.Settings{Model: "b"}, 0},
	} {
		if cfg, err := h.Configure(step.change); err != nil || cfg.Q95Ms != step.q95Ms {
			t.Errorf("%+v: got %+v (%v)", step, cfg, err)
		}
	}
	before := read(t, h.EngineFile())
	for _, bad := range []engines.Settings{{Parallel: 65.0}, {URL: "ftp://127.0.0.1"}} {
		if _, err := h.Configure(bad); err == nil || read(t, h.EngineFile()) != before {
			t.Errorf("%+v was written", bad)
		}
	}
}

func TestAHomeThatCannotBeWrittenIsNamedWithTheFix(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	must(t, os.WriteFile(h.Decide(), nil, 0o600)) // unlike a mode, a file in the way stops root too
	wantError(t, h.SetDisabled(true), "cannot write "+h.DisabledFile(), "make "+h.Decide()+" a folder")
	wantError(t, home.Append(h.Decide("log"), []byte("\n")), "cannot write", "a folder that you can write to")
}
