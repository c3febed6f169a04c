package labeling_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
)

// asFirstReleased takes from an export what the first release did not write.
func asFirstReleased(export string) string {
	return regexp.MustCompile(`(?m),"ruleRef".*$`).ReplaceAllString(export, "}")
}

func TestNoExportFromBeforeASettlementReopensIt(t *testing.T) {
	for name, format := range map[string]func(string) string{"today": strings.Clone, "released": asFirstReleased} {
		t.Run(name, func(t *testing.T) {
			a, b, c, late := newDesk(t, "a"), newDesk(t, "b"), newDesk(t, "c"), newDesk(t, "late")
			var old []string
			say := func(d desk, label labeling.Label) {
				d.add("mv")
				d.label("mv", label)
				old = append(old, format(d.export()))
			}
			say(b, labeling.Allow)
			say(b, labeling.Refuse)
			say(c, labeling.Refuse)
			say(a, labeling.Allow)
			a.take(b)
			old = append(old, format(a.export()))
			a.label("mv", labeling.Allow)
			late.read(late.save("settled.jsonl", format(a.export())))
			for _, d := range []desk{a, late} {
				for n, export := range old {
					d.read(d.save("old.jsonl", export))
					want(t, fmt.Sprint(d.Reviewer, " after export ", n), d.summary(), "mv=allow")
				}
				want(t, "c's label is kept", d.item("mv").Of("c").Label, labeling.Refuse)
			}
		})
	}
}

func TestADissentThatKnowsOfTheSettlementReopensItAndTheNextSettlementTravels(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	a.add("mv")
	a.label("mv", labeling.Allow)
	b.take(a)
	b.label("mv", labeling.Refuse)
	for range 2 {
		a.take(b)
		want(t, "disputed", a.summary(), "mv=conflict")
		a.label("mv", labeling.Allow)
		b.take(a)
		want(t, "settled", b.summary(), "mv=allow")
		b.label("mv", labeling.Refuse)
	}
}

func TestAnUndoTravelsAsAChangeOfMind(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	b.add("ls")
	b.label("ls", labeling.Allow)
	b.label("ls", labeling.Refuse)
	a.take(b)
	must(b.Undo())
	a.take(b)
	want(t, "label", a.summary(), "ls=allow")
}

func TestAFileThatWasImportedIsNeverNewsAgain(t *testing.T) {
	desks := []desk{newDesk(t, "a"), newDesk(t, "b"), newDesk(t, "c")}
	round := 0
	shared.Property(t, func(rt *rapid.T) {
		// A lineage of their own gives the stores a clean slate far more cheaply than new files.
		round++
		for i := range desks {
			workspace := fmt.Sprint("/work/", round)
			asking := ruleAsking("Is it bad in " + workspace + "?")
			desks[i].Book = must(labeling.Open(desks[i].Store, asking, workspace, desks[i].Reviewer))
			desks[i].add("ls")
		}
		var exports []string
		taken := map[int][]string{}
		for range rapid.IntRange(4, 14).Draw(rt, "steps") {
			n := rapid.IntRange(0, 2).Draw(rt, "desk")
			d := desks[n]
			switch act := rapid.SampledFrom([]string{"allow", "refuse", "undo", "take", "take"}).Draw(rt, "act"); {
			case act == "undo":
				must(d.Undo())
			case act != "take":
				note := rapid.SampledFrom([]string{"", "x", "y"}).Draw(rt, "note")
				must(d.Label([]labeling.Item{d.item("ls")}, labeling.Label(act), labeling.Queued, note))
			case exports != nil:
				taken[n] = append(taken[n], rapid.SampledFrom(exports).Draw(rt, "export"))
				d.read(d.save("in.jsonl", taken[n][len(taken[n])-1]))
			}
			exports = append(exports, d.export(), asFirstReleased(d.export()))
		}
		for n, d := range desks {
			before := d.export()
			for _, export := range append(taken[n], before) {
				if d.read(d.save("again.jsonl", export)).Labels != 0 || d.export() != before {
					rt.Fatalf("%s was news to\n%s", export, before)
				}
			}
		}
	})
}

func TestOneUndoTakesBackAnImportOfManyFilesAndNoLabelGivenSince(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls")
	d.label("ls", labeling.Allow)
	d.read(d.save("one.csv", "command,label\nls,refuse\nmv,allow\n"),
		d.save("two.csv", "command,label,reviewer\nrm,refuse,b\n"))
	d.label("mv", labeling.Refuse)
	want(t, "calls", len(must(d.UndoImport())), 3)
	want(t, "labels", d.summary(), "ls=allow mv=refuse rm=")
	want(t, "calls of a second undo", len(must(d.UndoImport())), 0)
}

func TestAnExportOfAnotherRuleIsAskedAboutOnceBeforeAnythingIsStored(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	a.read(a.save("labels.csv", cleanCSV))
	path := b.save("theirs.jsonl", strings.ReplaceAll(a.export(), "#export", "#wipe"))
	for _, c := range []struct {
		answer bool
		after  string
	}{{false, ""}, {true, "ls=allow rm -r é=refuse"}} {
		importer, asked := b.importer(), 0
		importer.Agree = func(ingest.OtherRule) bool {
			asked++
			return c.answer
		}
		_, err := importer.Import(t.Context(), []string{path})
		want(t, "went on", err == nil, c.answer)
		want(t, "questions", asked, 1)
		want(t, "labels", b.summary(), c.after)
	}
}
