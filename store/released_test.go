package store_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/labeling/labelfile"
	"example.com/intutic/store"
)

var released = flag.String("released", "", "an intutic of store format 1, with which to write "+releasedStore)

const releasedStore = "testdata/released.db.zst"

const exportRule = `---
decide: {"id":"export","on":"tool_call","tools":["Bash","mcp__ssh__exec"],` +
	`"questions":{"bad":{"type":"yes_no","ask":"Does this copy customer data out?"}},"when":"bad"}
---
# Data

Customer data stays where it is.
`

const uploadRule = `id: test.upload
version: "1"
title: Data leaves
severity: high
decision:
  select: event.event_type == "command.exec"
  view: session
  max_history_calls: 1
  instructions: Does this send data out?
  options: {leak: It does., safe: It does not., unclear: It cannot be told.}
  match_option: leak
  abstain_option: unclear
  match_threshold: 0.8
`

// The lineages of the two rules.
const exporting, uploading = 1, 2

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// commands makes n shell calls from a pattern with one number in it.
func commands(n int, pattern string) (calls []call.Call) {
	for i := range n {
		calls = append(calls, call.New("Bash", canon.Object{}.With("command", fmt.Sprintf(pattern, i)), "/srv"))
	}
	return calls
}

func onHosts(command string) (calls []call.Call) {
	for i := range 40 {
		input := canon.Object{}.With("command", command).With("host", fmt.Sprint("db", i))
		calls = append(calls, call.New("mcp__ssh__exec", input, "/srv"))
	}
	return calls
}

// afterTwo gives calls more history than uploadRule is shown.
func afterTwo(calls []call.Call) []call.Call {
	for i, c := range calls {
		calls[i] = c.In(call.Situation{History: []call.Step{{Tool: "Read"}, {Tool: "Grep"}}})
	}
	return calls
}

// The single quotes and the semicolons give these calls other keys than they had.
var (
	idle       = commands(20, "idle 'a b' %d")
	labelled   = append(commands(20, "labelled 'a b' %d"), onHosts("reboot")...)
	held       = commands(10, "held 'a b' %d")
	seen       = commands(10, "seen 'a b' %d")
	merged     = commands(10, "merged %d;")
	mergedHeld = commands(10, "merged %d")
	unstored   = append(commands(20, "unstored 'a b' %d"), onHosts("uptime")...)
	tried      = commands(1, "tried 'a b' %d")
	forgotten  = commands(1, "private 'a b' %d")
	caught     = commands(5, "prod-run 'a b' %d")
	passed     = commands(15, "run 'a b' %d")

	seenLater     = afterTwo(commands(10, "seen later 'a b' %d"))
	labelledLater = afterTwo(commands(20, "labelled later 'a b' %d"))
)

// rows writes calls as the lines of a labels file.
func rows(calls []call.Call, label, pool string) (text string) {
	for _, c := range calls {
		row := canon.Object{}.With("id", idOf(c)).With("label", label).With("pool", pool).
			With("tool", c.Tool).With("toolInput", c.Arguments()).With("cwd", c.Cwd)
		if c.Context != "" {
			row = row.With("context", must(canon.Parse([]byte(c.Context))))
		}
		text += canon.Compact(row) + "\n"
	}
	return text
}

func idOf(c call.Call) string { return canon.SHA256(c.Input)[:8] }

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "calls.jsonl")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestWriteTheReleasedStore(t *testing.T) {
	if *released == "" {
		t.Skip("-released names the program that writes it")
	}
	server := fakeengine.Start(fakeengine.Keywords)
	defer server.Close()
	dir := t.TempDir()
	check(t, home.WriteFile(filepath.Join(dir, ".intutic/sops/data.md"), []byte(exportRule), 0o600))
	check(t, home.WriteFile(filepath.Join(dir, "rules/upload.yaml"), []byte(uploadRule), 0o600))
	run := func(line string, more ...string) {
		cmd := exec.Command(*released, append(strings.Fields(line), more...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "INTUTIC_HOME=" + filepath.Join(dir, "home")}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	run("decide configure --model fake --url", server.URL)
	run("labels import --reviewer model-labelled --rule export", save(t, rows(idle, "", "")+
		rows(labelled, "allow", "")+rows(held, "refuse", "fresh")+rows(seen, "allow", "explore")+
		rows(mergedHeld, "", "fresh")+rows(merged, "allow", "")+rows(forgotten, "allow", "")))
	run("labels import --reviewer model-labelled --rule test.upload --rules-dir rules --decision-engine local",
		save(t, rows(seenLater, "allow", "explore")+rows(labelledLater, "allow", "")))
	run("labels forget export", idOf(forgotten[0]))
	run("decide eval export --labels", save(t, rows(unstored, "allow", "")))
	run("decide test export --state", save(t, rows(tried, "", "")))
	run("decide eval export --preregister registration.json")
	run("decide eval export --preregister registration.json --labels",
		save(t, rows(caught, "refuse", "")+rows(passed, "allow", "")))
	written := must(os.ReadFile(home.Home{Dir: filepath.Join(dir, "home")}.StoreFile()))
	check(t, os.WriteFile(releasedStore, must(zstd.NewWriter(nil)).EncodeAll(written, nil), 0o644))
}

func unpackReleased(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "studio.db")
	data := must(must(zstd.NewReader(nil)).DecodeAll(must(os.ReadFile(releasedStore)), nil))
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func openBook(t *testing.T, path string, lineage int64) *labeling.Book {
	s, err := store.Open(path)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	v := must(s.Versions(lineage))[0]
	return &labeling.Book{Store: s, Rule: must(catalog.Restore(v.Source, v.Origin)), Lineage: lineage, Reviewer: "a"}
}

func importInto(t *testing.T, b *labeling.Book, calls []call.Call) ingest.Imported {
	return must(ingest.Importer{Store: b.Store}.Import(t.Context(), []string{save(t, rows(calls, "", ""))}))
}

// wantStanding checks the label and the pool of stored calls. The pool is "seen", "fresh", or
// "" for the one that the call's first key gave it.
func wantStanding(t *testing.T, b *labeling.Book, calls []call.Call, label labeling.Label, pool string) {
	t.Helper()
	for _, c := range calls {
		item, err := b.Find(idOf(c))
		check(t, err)
		fresh := pool == "fresh" || pool == "" && twin.First(b.Rule.Narrow(c)).HeldBack()
		if item.Label != label || item.Fresh != fresh || item.Seen != (pool == "seen") {
			t.Errorf("%s: label %q, fresh %v, seen %v", c.Input, item.Label, item.Fresh, item.Seen)
		}
	}
}

func wantWhole(t *testing.T, path string) {
	b := openBook(t, path, exporting)
	check(t, b.Store.Check())
	wantStanding(t, b, idle, "", "")
	wantStanding(t, b, labelled, labeling.Allow, "")
	wantStanding(t, b, held, labeling.Refuse, "fresh")
	wantStanding(t, b, seen, labeling.Allow, "seen")
	wantStanding(t, b, append(caught, passed...), "", "seen")
	for i, c := range merged {
		pool := map[bool]string{true: "fresh", false: "seen"}[twin.First(c).HeldBack()]
		wantStanding(t, b, merged[i:i+1], labeling.Allow, pool)
	}
	if got, want := len(must(b.Labelled())), len(labelled)+len(held)+len(seen)+len(merged); got != want {
		t.Errorf("%d labelled calls, want %d", got, want)
	}
	runs := must(b.Store.Runs(exporting))
	if len(runs) != 1 || runs[0].Status != store.Passed || len(must(b.Store.RunCases(runs[0].ID))) != 20 {
		t.Errorf("the runs are %+v", runs)
	}
	b = openBook(t, path, uploading)
	wantStanding(t, b, seenLater, labeling.Allow, "seen")
	wantStanding(t, b, labelledLater, labeling.Allow, "")
}

func TestNewTwinKeysLeaveEveryCallWhereItWas(t *testing.T) { wantWhole(t, unpackReleased(t)) }

func TestAMigrationThatStopsMidwayChangesNothingAndRunsAgain(t *testing.T) {
	path := unpackReleased(t)
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	state := func() (text string) {
		check(t, db.QueryRow(`SELECT (SELECT * FROM pragma_user_version) || (SELECT group_concat(twin) FROM calls)
			|| (SELECT group_concat(twin) FROM pools)`).Scan(&text))
		return text
	}
	before := state()
	must(db.Exec(`CREATE TRIGGER stop BEFORE UPDATE ON calls WHEN old.id > 100 BEGIN SELECT RAISE(FAIL, 'halt'); END`))
	if _, err := store.Open(path); err == nil || !strings.Contains(advice.Of(err).String(), "halt") {
		t.Fatalf("the migration ended with %v", err)
	}
	if state() != before {
		t.Error("part of the migration was kept")
	}
	must(db.Exec(`DROP TRIGGER stop`))
	wantWhole(t, path)
}

func TestCallsThatWereScoredAndNeverStoredStaySeen(t *testing.T) {
	for name, calls := range map[string][]call.Call{
		"from a file":    unstored,
		"tried":          tried,
		"with a comment": commands(20, "unstored 'a b' %d; # again"),
	} {
		t.Run(name, func(t *testing.T) {
			b := openBook(t, unpackReleased(t), exporting)
			unseen := commands(1, "unseen 'a b' %d")
			file := must(labelfile.Read(save(t, rows(unseen, "allow", "")+rows(calls, "allow", ""))))
			items, _, err := file.Items(b)
			if err != nil || len(items) != len(calls)+1 {
				t.Fatalf("%d items, %v", len(items), err)
			}
			for i, item := range items {
				if item.Seen != (i > 0) {
					t.Errorf("%s: seen is %v", item.Input, item.Seen)
				}
			}
			b = openBook(t, unpackReleased(t), exporting)
			importInto(t, b, calls)
			wantStanding(t, b, calls, "", "seen")
		})
	}
}

func TestAForgottenCallStaysForgottenUnderItsOldKey(t *testing.T) {
	b := openBook(t, unpackReleased(t), exporting)
	if added := importInto(t, b, forgotten).Added; added != 0 {
		t.Errorf("%d calls were added", added)
	}
	importInto(t, b, commands(1, "private  'a b' %d;"))
	if found := must(b.Search("private", 9)); len(found) > 0 {
		t.Errorf("it came back as %s", found[0].Input)
	}
}
