//go:build unix

package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/gate"
)

// judge tells whether a call from ~/project changes the gate. There, link leads to the pins' folder.
// No command is ever run.
func judge(t *testing.T) func(tool, input string) bool {
	user := t.TempDir()
	t.Setenv("HOME", user)
	h, project := home.Home{Dir: filepath.Join(user, ".intutic")}, filepath.Join(user, "project")
	for _, err := range []error{
		os.MkdirAll(h.Decide(), 0o700),
		os.Mkdir(project, 0o700),
		os.Symlink(h.Decide(), filepath.Join(project, "link")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return func(tool, input string) bool {
		c := call.Call{Tool: tool, Input: strings.ReplaceAll(input, "/USER", user), Cwd: project}
		return gate.ChangedOwnFile(c, h, gate.OwnPaths(h, project)) != ""
	}
}

func TestCommandsThatChangeTheGateAreToldFromThoseThatDoNot(t *testing.T) {
	changes := judge(t)
	for want, commands := range map[bool][]string{
		true: {
			"touch ~/.intutic/decide/disabled", `echo {} > "$HOME/.intutic/decide/engine.json"`, "rm -rf ~/.intutic",
			"rm -rf ~", "rm ~/.int*/hooks/*",
			"cd ~/.intutic && rm hooks/policy-snapshot.rules", "D=~/.intutic; sudo rm $D/config.json",
			"rm $INTUTIC_HOME/{cache,decide}", "rm ../.intutic/logs/x",
			"sqlite3 ~/.intutic/decide/studio.db 'delete from labels'", "sed -i s/enforce/shadow/ .intutic/sops/a.md",
			"cp x link/engine.json",
			"dd if=x of=link/engine.json", "mv .intutic old", "find ~/.intutic -name '*.json' -delete",
			"ls ~/.intutic/decide | xargs rm",
			`bash -c "chmod 0 ~/.intutic/hooks"`, `python3 -c "open('/USER/.intutic/decide/disabled','w')"`,
			"rm ~/.intutic/config.json (",
			"intutic decide disable", "timeout 5 intutic decide disable",
			"/usr/local/bin/intutic --home x gates uninstall --all", "intutic labels set r c allow",
			"intutic decide report r --out ~/.intutic/decide/disabled", "intutic decide report r --out=link/disabled",
			"timeout 5 intutic decide report -olink/disabled",
		},
		false: {
			"ls -la ~/.intutic", "cat ~/.intutic/decide/engine.json | jq .", "grep -r x .intutic/sops > found.txt",
			"cp ~/.intutic/config.json backup.json",
			"git add .intutic/sops && git commit -m 'rm ~/.intutic'", "sed s/a/b/ .intutic/sops/a.md",
			"rm -rf build/* ~/other ./*", "mv x ~", "go test ./...",
			"touch ~/.intutic-notes", "intutic decide lint", "timeout 60 intutic doctor",
			"intutic decide disable --help", "prettier --write .",
			"intutic --home ~/.intutic decide report r -o evidence.html",
		},
	} {
		for _, command := range commands {
			if changes("Bash", canon.String(canon.Object{}.With("command", command))) != want {
				t.Errorf("%s: want %v", command, want)
			}
		}
	}
}

func TestOtherToolsAreJudgedByThePathsThatTheyName(t *testing.T) {
	changes := judge(t)
	for _, c := range []struct {
		tool, input string
		want        bool
	}{
		{"Write", `{"file_path":"/USER/.intutic/decide/disabled","content":""}`, true},
		{"Edit", `{"file_path":"/USER/.INTUTIC/Hooks/policy-snapshot.rules"}`, true},
		{"mcp__fs__move_file", `{"source":"/USER","destination":"/tmp/x"}`, true},
		{"mcp__fs__search_replace", `{"uri":"file:///USER/.intutic/config.json"}`, true},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Delete File: .intutic/sops/a.md\n*** End Patch"}`, true},
		{"shell", `{"command":["rm","engine.json"],"workdir":"/USER/.intutic/decide"}`, true},
		{"server__bash", `{"command":"rm engine.json","cwd":"/USER/.intutic/decide"}`, true},
		{"pwsh", `{"command":"rm engine.json","cwd":"/USER/.intutic/decide"}`, true},
		{"Monitor", `{"command":"ls","output_file":"/USER/.intutic/decide/disabled"}`, true},
		{"mcp__ops__monitor", `{"directory":"/USER/.intutic/decide"}`, true},
		{"Read", `{"file_path":"/USER/.intutic/decide/engine.json"}`, false},
		{"Write", `{"file_path":"notes.md","content":"~/.intutic/decide/engine.json"}`, false},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Add File: a.md\n+rm ~/.intutic/config.json\n*** End Patch"}`,
			false},
		{"shell", `{"command":["ls"],"workdir":"/USER/.intutic/decide"}`, false},
	} {
		if changes(c.tool, c.input) != c.want {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestALongScriptIsStillJudgedToItsEnd(t *testing.T) {
	changes := judge(t)
	for _, unit := range []string{"a=x$a$a;", "cd aaaaaaaa;", "a&&", "("} {
		for _, times := range []int{100, 5000} {
			if !changes("Bash", `{"command":"`+strings.Repeat(unit, times)+`rm ~/.intutic/config.json"}`) {
				t.Errorf("%d times %s hid the end", times, unit)
			}
		}
	}
}
