package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/intutic/gatecore/base/home"
)

const (
	deletesWork = "git reset --hard origin/main"
	harmless    = "git status"
)

// clone is a colleague's machine: an empty home, and a copy of the workspace.
func (l *laptop) clone() *laptop {
	other := &laptop{l.t, l.t.TempDir(), l.t.TempDir()}
	if err := os.CopyFS(other.workspace, os.DirFS(l.workspace)); err != nil {
		l.t.Fatal(err)
	}
	return other
}

// pinFiles lists the workspace's files under .intutic/pins that match a pattern.
func (l *laptop) pinFiles(pattern string) []string {
	paths, err := fs.Glob(os.DirFS(l.workspace), home.PinsDir+"/*/"+pattern)
	if err != nil || len(paths) == 0 {
		l.t.Fatalf("no %s among the pins: %v", pattern, err)
	}
	return paths
}

func (l *laptop) read(name string) string {
	data, err := os.ReadFile(filepath.Join(l.workspace, name))
	if err != nil {
		l.t.Fatal(err)
	}
	return string(data)
}

func TestAPinTravelsWithItsWorkspace(t *testing.T) {
	t.Parallel()
	author := newLaptop(t)
	cases := shopCases(t)
	author.pin(cases, "learned")
	author.enforce()

	t.Run("its files quote no call", func(t *testing.T) {
		for _, name := range append(author.pinFiles("*.json"), author.pinFiles("*/*")...) {
			text := author.read(name)
			if word := regexp.MustCompile(`git |rm -|npm |--hard`).FindString(text); word != "" {
				t.Errorf("%s holds %q", name, word)
			}
		}
	})
	t.Run("a clone enforces once it has installed", func(t *testing.T) {
		colleague := author.clone()
		colleague.says("decide lint --require-pins")
		colleague.fails("gates status", "mine says enforce and does not")
		colleague.run("gates", "install")
		colleague.hooks(map[string]string{deletesWork: "deny", harmless: "go"})
		colleague.says("gates status", "1 stamped enforce")
		colleague.says("decide pins", "kept in .intutic/pins")

		pins := filepath.Join(colleague.workspace, home.PinsDir)
		colleague.hooks(map[string]string{"touch " + pins + "/x.json": "deny"})

		// Another branch is checked out.
		if err := os.RemoveAll(pins); err != nil {
			t.Fatal(err)
		}
		colleague.hooks(map[string]string{deletesWork: "deny", harmless: "go"})
	})
	t.Run("a change that loses the pin is loud", func(t *testing.T) {
		colleague := author.clone()
		colleague.swap(".intutic/sops/mine.md", "break the rule", "go against the rule")
		colleague.fails("decide lint --require-pins", "this version of it has no pin")
		colleague.says("decide lint")
		colleague.run("gates", "install")
		colleague.fails("gates status", "mine says enforce and does not")
		colleague.fails("doctor --strict", "mine says enforce and does not")
	})
	t.Run("a pin is held against its report and its judge", func(t *testing.T) {
		forged := author.clone()
		report := forged.pinFiles("runs/*")[0]
		forged.swap(report, `"passed": true`, `"passed": false`)
		forged.fails("decide lint --require-pins", "is unsound")

		swapped := author.clone()
		swapped.write(swapped.pinFiles("learned/*")[0], "another")
		swapped.fails("decide lint --require-pins", "its learned judge is missing")
	})
	t.Run("a pin saved with a byte-order mark reads", func(t *testing.T) {
		colleague := author.clone()
		pin := colleague.pinFiles("*.json")[0]
		colleague.write(pin, "\ufeff"+strings.ReplaceAll(colleague.read(pin), "\n", "\r\n"))
		colleague.says("gates install", "1 stamped enforce")
	})
	t.Run("a gate that is behind says so once", func(t *testing.T) {
		colleague := author.clone()
		colleague.run("gates", "install")
		colleague.write(".intutic/sops/more.md", "---\ndeny_tools: WebFetch\n---\n")
		later := time.Now().Add(time.Minute)
		if err := os.Chtimes(filepath.Join(colleague.workspace, ".intutic/sops/more.md"), later, later); err != nil {
			t.Fatal(err)
		}
		payload := `{"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"a"}}`
		first, _, _ := colleague.try(payload, "hook", "--harness", "claude-code")
		second, _, _ := colleague.try(payload, "hook", "--harness", "claude-code")
		if !strings.Contains(first, `"systemMessage"`) || strings.Contains(first, "Decision") || second != "" {
			t.Errorf("first %q, then %q", first, second)
		}
		colleague.fails("doctor --strict", "is behind")
	})
	t.Run("one command moves a home's pin", func(t *testing.T) {
		if err := os.RemoveAll(filepath.Join(author.workspace, home.PinsDir)); err != nil {
			t.Fatal(err)
		}
		author.says("gates install", "1 stamped enforce")
		author.fails("decide lint --require-pins", "pinned on this machine only")
		author.says("decide share", "Commit .intutic/pins")
		author.clone().says("decide lint --require-pins")
	})
}
