package harness

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/home"
)

func TestStatusNamesWhatKeepsAHookFromGating(t *testing.T) {
	replace := func(old, new string) func(*user) {
		return func(u *user) { u.write(u.Paths()[0], strings.Replace(u.files()[u.Paths()[0]], old, new, 1)) }
	}
	for _, c := range []struct {
		id, want string
		damage   func(*user)
		mended   bool
	}{
		{"codex", "is gone, or cannot be run", func(u *user) { check(t, os.Chmod(u.options.Binary, 0o600)) }, false},
		{"codex", "takes its rules from", func(u *user) { u.at = home.Home{Dir: t.TempDir()} }, true},
		{"cursor", "there is no hook on preToolUse", replace(`"preToolUse"`, `"postToolUse"`), true},
		{"opencode", "gate.cjs is missing or out of date", func(u *user) { u.write(u.Paths()[1], "// older") }, true},
		{"dsh", "cordis.patch.yml is missing", func(u *user) { check(t, os.Remove(u.Paths()[1])) }, true},
		{"claude-code", "switches every hook off", replace("{", `{"disableAllHooks": true,`), false},
		{"claude-code", "correct it", replace("{", "{{"), false},
	} {
		u := newUser(t, c.id)
		u.install()
		c.damage(u)
		if s := u.Status(u.at); !s.Broken() || len(s.Problems) != 1 ||
			!strings.Contains(s.Problems[0].String(), c.want) || len(Installed(u.at)) != 1 {
			t.Errorf("%s: want %q in %+v", c.id, c.want, s)
		}
		if c.mended {
			u.install()
			u.wantWorking()
		}
	}
}

func TestClinesScriptRefusesWhenTheBinaryIsGone(t *testing.T) {
	u := newUser(t, "cline")
	u.install()
	for _, want := range []bool{false, true} {
		out, err := exec.Command(u.Paths()[0]).Output()
		check(t, err)
		if strings.HasPrefix(string(out), `{"cancel":true`) != want {
			t.Errorf("with the binary gone %v, it printed %q", want, out)
		}
		check(t, os.RemoveAll(u.options.Binary))
	}
}
