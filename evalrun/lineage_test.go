package evalrun_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/lineage"
)

// rework is what an author may do to a rule between two commands.
type rework struct{ file, id, wording, band, move, noNames bool }

func (r rework) apply(t *testing.T, l *testbench.Lab) {
	do := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	text, name := testbench.SOP, "data.md"
	do(os.Remove(filepath.Join(l.Project.Root, ".intutic", "sops", name)))
	if r.file {
		name = "customers.md"
	}
	if r.id {
		text = strings.Replace(text, `"id":"export"`, `"id":"leak"`, 1)
	}
	if r.wording {
		text = strings.Replace(text, "copy customer data out", "take customer data away", 1)
	}
	if r.band {
		text = strings.Replace(text, `"when"`, `"band":{"yes_at":0.9,"no_below":0.1},"when"`, 1)
	}
	do(os.WriteFile(filepath.Join(l.Project.Root, ".intutic", "sops", name), []byte(text), 0o600))
	if r.noNames {
		do(os.Remove(filepath.Join(l.Project.Root, lineage.File)))
	}
	if r.move {
		moved := filepath.Join(t.TempDir(), "moved")
		do(os.Rename(l.Project.Root, moved))
		l.Project.Root = moved
	}
	var err error
	l.Scorer, err = l.Project.Open("")
	do(err)
}

// tested has 20 labels, whose calls an attempt has spent.
func tested(t *testing.T) (l *testbench.Lab, spent string) {
	l = testbench.New(t)
	spent = l.File(testbench.Easy("spent", 10, 10))
	l.Ran(trial.Terms{}, spent)
	l.Import(spent)
	return l, spent
}

func history(t *testing.T, book *labeling.Book) (labels, attempts int) {
	stats, err := evalrun.CountLabels(book)
	if err != nil {
		t.Fatal(err)
	}
	made, err := trial.Attempts(book)
	if err != nil {
		t.Fatal(err)
	}
	return stats.Explore.Allow + stats.Explore.Refuse, len(made)
}

func TestARuleKeepsItsHistory(t *testing.T) {
	for name, r := range map[string]rework{
		"renamed and reworded":               {file: true, wording: true},
		"moved and banded":                   {move: true, band: true},
		"given another id and band":          {id: true, band: true},
		"moved, renamed and reworded":        {move: true, file: true, wording: true, band: true},
		"renamed and reworded, with no file": {file: true, wording: true, noNames: true},
		"moved and banded, with no file":     {move: true, band: true, noNames: true},
	} {
		t.Run(name, func(t *testing.T) {
			l, _ := tested(t)
			r.apply(t, l)
			if labels, attempts := history(t, l.Book); labels != 20 || attempts != 1 {
				t.Errorf("it has %d seen labels and %d attempts, want 20 and 1", labels, attempts)
			}
		})
	}
}

func TestASuccessorEarnsNoPinFromSeenCallsAndCanAdoptTheRest(t *testing.T) {
	for _, r := range []rework{{id: true, wording: true, move: true}, {id: true, wording: true, noNames: true}} {
		l, spent := tested(t)
		r.apply(t, l)
		if labels, attempts := history(t, l.Book); labels+attempts != 0 {
			t.Errorf("%+v: it took %d labels and %d attempts unasked", r, labels, attempts)
		}
		_, err := trial.Run(t.Context(), l.Scorer, l.Request(trial.Terms{}, spent))
		if err == nil || !strings.Contains(err.Error(), "too few fresh cases") {
			t.Errorf("%+v: a run on the spent cases gave %v", r, err)
		}
		if old, _ := lineage.Likeliest(l.Book); old.Ref != "local:data.md#export" || old.Labelled != 20 {
			t.Errorf("%+v: it is offered %+v", r, old)
		}
		if _, err := l.Project.AdoptHistory("leak", "export"); err != nil {
			t.Fatal(err)
		}
		l.Edit("Customer data stays", "It stays")
		if labels, attempts := history(t, l.Book); labels != 20 || attempts != 1 || l.Book.Forerunners != nil {
			t.Errorf("%+v: it then has %d labels, %d attempts and %v", r, labels, attempts, l.Book.Forerunners)
		}
	}
}
