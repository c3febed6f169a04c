package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/home"
)

// twoWorkspaces is a machine on which shop denies WebFetch everywhere, and bank denies Task inside itself.
func twoWorkspaces(t *testing.T) (l *laptop, shop, bank string) {
	l = &laptop{t, t.TempDir(), t.TempDir()}
	l.write("shop/.intutic/sops/a.md", "---\ndeny_tools: WebFetch\n---\n")
	l.write("bank/.intutic/sops/a.md", "---\ndeny_tools: Task\n---\n")
	l.says("gates install --workspace shop")
	l.says("gates install --workspace bank --scope inside", "shop still apply in every folder")
	return l, filepath.Join(l.workspace, "shop"), filepath.Join(l.workspace, "bank")
}

func (l *laptop) refuses(tool, cwd string, want bool) {
	l.t.Helper()
	request := home.JSON(map[string]any{"v": 1, "tool": tool, "cwd": cwd, "budgetMs": 1000}, "")
	verdict, _, _ := l.try(string(request), "decide", "check", "--stdin")
	if strings.Contains(verdict, `"refuse"`) != want {
		l.t.Errorf("%s in %q: %s", tool, cwd, verdict)
	}
}

func TestEachWorkspacesRulesApplyWhereItsScopeSays(t *testing.T) {
	t.Parallel()
	l, shop, bank := twoWorkspaces(t)
	l.says("gates status", "apply in every folder", "apply to calls made inside it")
	l.refuses("WebFetch", bank, true)
	l.refuses("Task", filepath.Join(bank, "src"), true)
	l.refuses("Task", "", true)
	l.refuses("Task", shop, false)
	l.refuses("Task", bank+"-archive", false)
	l.hooks(map[string]string{"rm " + bank + "/.intutic/sops/a.md": "deny"})

	l.says("gates install --workspace bank", "to calls made inside it")
	l.says("gates install --workspace bank --scope everywhere", "shop still apply")
	l.refuses("Task", shop, true)
	l.refuses("WebFetch", shop, true)
}

func TestAWorkspaceIsTakenAwayOnlyWithAWord(t *testing.T) {
	t.Parallel()
	l, _, bank := twoWorkspaces(t)
	l.says("gates uninstall --workspace shop", "no longer apply")
	l.refuses("WebFetch", bank, false)
	l.refuses("Task", bank, true)

	_, warned, _ := l.try("", "gates", "install", "--workspace", "shop", "--replace")
	l.holds("gates install --replace", warned, []string{"bank no longer apply"})
	l.refuses("Task", bank, false)
}

func TestAnotherWorkspacesDamagedSnapshotRefusesUntilItIsReplaced(t *testing.T) {
	t.Parallel()
	l, shop, _ := twoWorkspaces(t)
	others, _ := filepath.Glob(filepath.Join(l.home, ".intutic/hooks/workspaces/*"))
	if err := home.WriteFile(others[0], []byte("#digest 0\ncut"), 0o600); err != nil {
		t.Fatal(err)
	}
	l.refuses("Read", shop, true)
	l.fails("gates install --workspace shop", "--replace")
	l.says("gates install --workspace shop --replace")
	l.refuses("Read", shop, false)
	if _, err := os.Stat(others[0]); err == nil {
		t.Error("the damaged snapshot is still there")
	}
}
