package labeling_test

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/labeling/labelfile"
)

func (d desk) take(from desk) ingest.Imported { return d.read(d.save("theirs.jsonl", from.export())) }

func TestTwoExportsMergeAndASettledConflictIsSettledForBoth(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	a.read(a.save("a.csv", "command,label\nls,allow\nrm,refuse\nmv,allow\nonly-a,allow\n"))
	b.read(b.save("b.csv", "command,label\nls,allow\nrm,refuse\nmv,refuse\n"))
	want(t, "labels taken", a.take(b).Labels, 3)
	want(t, "labels taken again", a.take(b).Labels, 0)
	want(t, "merged", a.summary(), "ls=allow mv=conflict only-a=allow rm=refuse")
	wantAll(t, "overlap", labeling.Overlaps(a.items()),
		labeling.Overlap{Reviewers: [2]string{"a", "b"}, Table: [2][2]int{{1, 1}, {0, 1}}})

	a.label("mv", labeling.Allow)
	a.take(b)
	b.take(a)
	want(t, "settled", a.summary(), "ls=allow mv=allow only-a=allow rm=refuse")
	want(t, "the other store", b.summary(), a.summary())
	want(t, "disagreements after settling", labeling.Overlaps(a.items())[0].Table[0][1], 1)

	a.as("c").label("mv", labeling.Refuse)
	want(t, "after a new dissent", a.item("mv").Standing(), "conflict")
}

func TestAnOldExportTakesBackNoChangeOfMind(t *testing.T) {
	for _, later := range []labeling.Label{labeling.Refuse, ""} {
		d := newDesk(t, "a")
		d.add("ls")
		d.label("ls", labeling.Allow)
		old := d.save("old.jsonl", d.export())
		d.label("ls", later)
		want(t, "labels taken", d.read(old).Labels, 0)
		want(t, "label", d.item("ls").Label, later)
	}
}

func TestAColleaguesChangesOfMindArrive(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	b.add("ls")
	for _, label := range []labeling.Label{labeling.Allow, labeling.Refuse, labeling.Allow} {
		b.label("ls", label)
		a.take(b)
		want(t, "label", a.item("ls").Label, label)
	}
}

func TestPoolsTravelWithAnExportAndSeenStaysSeen(t *testing.T) {
	a, b := newDesk(t, "a"), newDesk(t, "b")
	tried, written, spent := inPool(true, "tried"), inPool(false, "written"), inPool(true, "spent")
	for _, command := range []string{tried, written, spent} {
		must(a.Write(shell(command), command != tried, nil))
		a.label(command, labeling.Refuse)
	}
	must(b.Write(shell(spent), false, nil))
	b.take(a)
	wantAll(t, "pools", []string{b.item(tried).Pool(), b.item(written).Pool(), b.item(spent).Pool()}, "explore",
		"fresh", "explore")
	want(t, "fresh rows", len(must(labelfile.Export(b.Book, labeling.PoolFresh, false))), 1)
}

func TestAnExportReadsBackAsTheSameExport(t *testing.T) {
	a := newDesk(t, "a")
	a.read(a.save("labels.jsonl",
		`{"id":"c1","label":"allow","tool":"Bash","toolInput":{"command":"=cmd|' /c calc'!A1"},"cwd":"/srv","note":"+1, \"fine\"\nreally"}
{"id":"c1","label":"refuse","tool":"Bash","toolInput":{"command":"=cmd|' /c calc'!A1"},"cwd":"/srv","reviewer":"b","resolves":true}
{"label":"allow","tool":"Bash","toolInput":{"command":"\u001b[2J\u202e\r\n"},"inexact":["cut","no_cwd"]}
{"label":"allow","tool":"Bash","toolInput":{"command":"\u001b[2J\u202e\r\n"},"reviewer":"@b"}
{"label":"allow","tool":"Bash","toolInput":{"command":"'-x"},"context":{"phase":"post"}}
{"label":"refuse","tool":"Write","toolInput":{"n":1.5,"list":[null,"é"]}}
`))
	var sheet bytes.Buffer
	check(t, labelfile.WriteCSV(&sheet, must(labelfile.Export(a.Book, "", false))))
	for name, text := range map[string]string{"export.jsonl": a.export(), "export.csv": sheet.String()} {
		want(t, name+" drives no terminal", safetext.Block(text), text)
		b := newDesk(t, "other")
		wantSkips(t, b.read(b.save(name, text)))
		want(t, name, b.export(), a.export())
		want(t, name+" is news to its own store", a.read(a.save(name, text)).Labels, 0)
	}
}

func TestAnyCommandSurvivesCSVAndNoCellIsAFormula(t *testing.T) {
	d := newDesk(t, "a")
	shared.Property(t, func(t *rapid.T) {
		command := rapid.StringOf(rapid.RuneFrom([]rune("=+-@' \t\r\n\",;aé\x1b\u202e"))).Draw(t, "command")
		row := labelfile.Row{
			Call:    must(labeling.Stored(shell(command), 0)),
			Opinion: labeling.Opinion{Label: labeling.Allow, Note: command, Reviewer: command},
		}
		var sheet bytes.Buffer
		must(0, labelfile.WriteCSV(&sheet, []labelfile.Row{row}))
		if got := must(labelfile.Read(d.save("sheet.csv", sheet.String()))).Rows[0]; got.Input != row.Input {
			t.Errorf("%s came back as %s", row.Input, got.Input)
		}
		for _, cell := range must(csv.NewReader(&sheet).ReadAll())[1] {
			if strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@\t\r\n") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	})
}
