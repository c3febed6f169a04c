package tui_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnotherRulesExportIsAskedAboutAndItsImportCanBeUndone(t *testing.T) {
	w := newWorld(t)
	path := filepath.Join(t.TempDir(), "theirs.jsonl")
	export := rows(`,"label":"refuse","pool":"explore","reviewer":"bo","ruleRef":"local:git.md#push"`, bash("git push"))
	w.Must(os.WriteFile(path, []byte(export), 0o600))
	refused := func() int {
		inExplore, _ := w.tally()
		return inExplore.Refuse
	}
	s := w.studio()
	s.press("I down enter").write(path).press("enter").sees("another rule's labels?", "local:git.md#push", leak)
	s.press("esc")
	equal(t, "labels after a no", refused(), 0)
	s.press("I down enter").write(path).press("enter y").sees("1 new label").press("esc")
	equal(t, "labels after a yes", refused(), 1)
	s.press("I down down enter").sees("Took back what the last import said of 1 call.")
	equal(t, "labels after the undo", refused(), 0)
}
