package ledger_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/labelfile"
	"example.com/intutic/labeling/ledger"
)

// member is one machine of a team. They all have the same rule and the same OS user.
type member struct {
	*testbench.Lab
	t *testing.T
}

func newMember(t *testing.T) member {
	m := member{testbench.New(t), t}
	m.Book.Reviewer = labeling.OSUser()
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (m member) item(command string) labeling.Item {
	m.Import(m.File([]testbench.Row{testbench.Case("", "", command)}))
	key := m.Book.Key(call.New("Bash", canon.Object{}.With("command", command), ""))
	items := must(m.Book.Load(labeling.All)).Items
	return items[slices.IndexFunc(items, func(i labeling.Item) bool { return i.Twin == key })]
}

func (m member) label(command string, label labeling.Label) {
	must(m.Book.Label([]labeling.Item{m.item(command)}, label, labeling.Queued, ""))
}

func (m member) sync(dir string) ledger.Synced {
	l := must(m.Project.Ledger(dir))
	l.Approve = func(ledger.Sharing) bool { return true }
	return must(l.Sync(m.t.Context()))
}

// state is all that a ledger is to make equal.
func (m member) state() string {
	var text strings.Builder
	rows := must(labelfile.Export(m.Book, "", false))
	rows = slices.DeleteFunc(rows, func(r labelfile.Row) bool { return r.Swept })
	if err := labelfile.WriteJSONL(&text, rows); err != nil {
		m.t.Fatal(err)
	}
	for _, row := range must(m.Book.Store.SweepRows(m.Book.Lineage)) {
		fmt.Fprintln(&text, row.Step, row.Act, row.Name, row.Pool)
	}
	pools := must(m.Book.Pools())
	for _, key := range slices.Sorted(maps.Keys(pools)) {
		fmt.Fprintln(&text, key, pools[key])
	}
	return text.String()
}

func folderText(dir string) (text string) {
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.jsonl"))) {
		text += string(must(os.ReadFile(path)))
	}
	return text
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// pull copies the files that another clone has more of, as git would.
func pull(from, to string) {
	for _, path := range must(filepath.Glob(filepath.Join(from, "*.jsonl"))) {
		theirs, own := must(os.ReadFile(path)), filepath.Join(to, filepath.Base(path))
		ours, _ := os.ReadFile(own)
		if len(theirs) > len(ours) {
			must(0, os.WriteFile(own, theirs, 0o644))
		}
	}
}

func (m member) actAtRandom(r *rapid.T) {
	item := m.item(rapid.SampledFrom([]string{"ls a", "ls b", "rm a", "git push", "git log"}).Draw(r, "command"))
	items := []labeling.Item{item}
	switch act := rapid.SampledFrom(strings.Fields("allow refuse none skip note undo sweep see")).Draw(r, "act"); act {
	case "note":
		must(m.Book.Note(items, rapid.SampledFrom([]string{"why", "why not"}).Draw(r, "note")))
	case "undo":
		must(m.Book.Undo())
	case "see":
		must(0, m.Book.See(items))
	case "sweep":
		names := slices.Collect(item.Mix.Groups)
		_, _ = m.Book.Sweep(labeling.Verdict{Names: names, Keep: rapid.Bool().Draw(r, "keep")}) // a label may forbid it
	default:
		must(0, m.Book.Set(items, act, ""))
	}
}

func TestAnyOrderOfSyncsGivesThreeStoresOneState(t *testing.T) {
	for seed := range 12 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			team := []member{newMember(t), newMember(t), newMember(t)}
			clones := []string{t.TempDir(), t.TempDir(), t.TempDir()}
			rapid.Custom(func(r *rapid.T) bool {
				for range 60 {
					who := rapid.IntRange(0, 2).Draw(r, "who")
					team[who].actAtRandom(r)
					if rapid.Bool().Draw(r, "syncs") {
						pull(clones[rapid.IntRange(0, 2).Draw(r, "from")], clones[who])
						team[who].sync(clones[who])
					}
				}
				return true
			}).Example(seed)
			for turn := range 9 {
				who := (turn + seed) % 3
				pull(clones[(who+2)%3], clones[who])
				team[who].sync(clones[who])
			}
			newcomer := newMember(t)
			newcomer.sync(clones[0])
			for who, m := range team {
				equal(t, "state", m.state(), newcomer.state())
				before := folderText(clones[who])
				again := m.sync(clones[who])
				equal(t, "another sync", again.String(), "Sent nothing. Received nothing.")
				equal(t, "the folder", folderText(clones[who]), before)
			}
		})
	}
}

func TestTwoPeopleWithOneOSUserDisagreeAndOneSettlesIt(t *testing.T) {
	ada, kim, dir := newMember(t), newMember(t), filepath.Join(t.TempDir(), "new", "ledger")
	ada.label("rm a", labeling.Allow)
	kim.label("rm a", labeling.Refuse)
	ada.sync(dir)
	kim.sync(dir)
	equal(t, "standing", kim.item("rm a").Standing(), "conflict")
	kim.label("rm a", labeling.Refuse)
	kim.sync(dir)
	ada.sync(dir)
	equal(t, "standing", ada.item("rm a").Standing(), "refuse")
	equal(t, "her own label", ada.item("rm a").Of(labeling.OSUser()).Label, labeling.Allow)
}

func TestAnExportKeepsTwoPeopleWithOneOSUserApart(t *testing.T) {
	ada, kim := newMember(t), newMember(t)
	ada.label("rm a", labeling.Allow)
	kim.label("rm a", labeling.Refuse)
	path := filepath.Join(t.TempDir(), "ada.csv")
	var export strings.Builder
	must(0, labelfile.WriteCSV(&export, must(labelfile.Export(ada.Book, "", false))))
	must(0, os.WriteFile(path, []byte(export.String()), 0o600))
	kim.Import(path)
	equal(t, "in the other store", kim.item("rm a").Standing(), "conflict")
	ada.Import(path)
	equal(t, "opinions in her own", len(ada.item("rm a").Opinions), 1)
}

func TestSeenCallsAndAttemptsAreTheTeams(t *testing.T) {
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	cases := testbench.Easy("a", 5, 15)
	ada.Ran(trial.Terms{}, ada.File(cases))
	equal(t, "attempts sent", ada.sync(dir).Sent.Attempts, 1)
	kim.sync(dir)
	equal(t, "fresh", kim.item("prod-a 1").Fresh, false)
	equal(t, "the next attempt", kim.Ran(trial.Terms{}, kim.File(cases, testbench.Easy("b", 5, 15))).Attempt, 2)
	equal(t, "text of a call that has no label", strings.Contains(folderText(dir), "prod-a"), false)
}

func TestSecretsAreMaskedAndLabelsOnThemFindTheirWayBack(t *testing.T) {
	const command = "mysql -uroot -phunter2hunter2 shop"
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	must(ada.Book.Label([]labeling.Item{ada.item(command)}, labeling.Allow, labeling.Queued, "password=hunter2hunter2"))
	preview := must(must(ada.Project.Ledger(dir)).Preview(t.Context()))
	equal(t, "masked", preview.Masked, 1)
	equal(t, "what a preview wrote", folderText(dir), "")
	ada.sync(dir)
	equal(t, "the secret is shared", strings.Contains(folderText(dir), "hunter2"), false)
	kim.sync(dir)
	kim.label(command, labeling.Refuse)
	kim.sync(dir)
	ada.sync(dir)
	equal(t, "standing", ada.item(command).Standing(), "conflict")
}

func TestAForgottenCallLeavesEveryStoreAndFile(t *testing.T) {
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	for _, m := range []member{ada, kim} {
		m.label("echo classified", labeling.Allow)
		m.label("ls", labeling.Allow)
		m.sync(dir)
	}
	_, _, err := ada.Book.Forget(ada.item("echo classified"))
	must(0, err)
	equal(t, "files that still hold it", len(ada.sync(dir).Holding), 1)
	newcomer := newMember(t)
	newcomer.sync(dir)
	equal(t, "forgotten", kim.sync(dir).Received.Forgotten, 1)
	ada.sync(dir)
	for what, text := range map[string]string{
		"the ledger": folderText(dir), "ada": ada.state(), "kim": kim.state(), "a newcomer": newcomer.state(),
	} {
		equal(t, what+" has the text", strings.Contains(text, "classified"), false)
		equal(t, what+" has the other call", strings.Contains(text, `"ls"`), true)
	}
}

func TestADamagedLineIsNamedAndTheRestAreRead(t *testing.T) {
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	ada.label("rm a", labeling.Refuse)
	ada.label("rm b", labeling.Refuse)
	ada.sync(dir)
	path := must(filepath.Glob(filepath.Join(dir, "*.labels.jsonl")))[0]
	lines := strings.SplitAfter(string(must(os.ReadFile(path))), "\n")
	damaged := "<<<<<<< HEAD\n" + `{"v":2,"kind":"label"}` + "\n" + `{"name":"x"}` + "\n" + lines[0] + lines[1][:40]
	must(0, os.WriteFile(path, []byte(damaged), 0o644))
	synced := kim.sync(dir)
	var reasons []string
	for _, s := range synced.Skipped {
		reasons = append(reasons, fmt.Sprint(s.Line, " ", s.Reason.Cause))
	}
	equal(t, "skipped", strings.Join(reasons, "; "), "1 this is not a line of a ledger; "+
		"2 this line is from a newer release; 3 this is not a line of a ledger; 5 this line is half-written")
	equal(t, "labels", synced.Received.Labels, 1)

	equal(t, "sent again", ada.sync(dir).Sent.Labels, 1)
	equal(t, "received then", kim.sync(dir).Received.Labels, 1)
}

func TestTextWaitsForApprovalAndSeenCallsDoNot(t *testing.T) {
	ada, dir := newMember(t), t.TempDir()
	ada.label("rm a", labeling.Refuse)
	must(0, ada.Book.See([]labeling.Item{ada.item("rm a")}))
	must(0, ledger.Name(ada.Project.Root, dir))
	synced := must(ada.Project.SyncNamed(t.Context()))
	equal(t, "withheld", synced.Withheld, 1)
	equal(t, "sent", synced.Sent, ledger.Moved{Seen: 1})
	equal(t, "approved", ada.sync(dir).Sent.Labels, 1)
	ada.label("rm b", labeling.Refuse)
	equal(t, "afterwards", must(ada.Project.SyncNamed(t.Context())).Sent.Labels, 1)
}

func (m member) export() string {
	path := filepath.Join(m.t.TempDir(), "export.jsonl")
	var text strings.Builder
	must(0, labelfile.WriteJSONL(&text, must(labelfile.Export(m.Book, "", false))))
	must(0, os.WriteFile(path, []byte(text.String()), 0o600))
	return path
}

func TestAnOldExportThatOthersImportUndoesNothingOfItsAuthors(t *testing.T) {
	ada, kim, lee, dir := newMember(t), newMember(t), newMember(t), t.TempDir()
	ada.label("rm a", labeling.Allow)
	ada.label("rm b", labeling.Allow)
	old := ada.export()
	ada.label("rm a", labeling.Refuse)
	ada.label("rm b", "")
	kim.Import(old)
	lee.Import(old)
	for _, m := range []member{kim, lee, ada, kim, lee} {
		m.sync(dir)
	}
	for _, m := range []member{ada, kim, lee} {
		equal(t, "the corrected label", m.item("rm a").Label, labeling.Refuse)
		equal(t, "the withdrawn label", m.item("rm b").Label, "")
	}
}

func TestTwoWhoHaveTheSameSecretCallSeeTheSameConflict(t *testing.T) {
	const command = "mysql -h db -phunter2hunter2 shop"
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	ada.label(command, labeling.Refuse)
	kim.label(command, labeling.Allow)
	for _, m := range []member{ada, kim, ada} {
		m.sync(dir)
	}
	for _, m := range []member{ada, kim} {
		labelled := must(m.Book.Labelled())
		equal(t, "calls", len(labelled), 1)
		equal(t, "standing", labelled[0].Standing(), "conflict")
	}
}

func TestAKeptGroupIsSweptOnlyBySomeoneWhoKnowsOfIt(t *testing.T) {
	ada, kim, dir := newMember(t), newMember(t), t.TempDir()
	ada.item("rm a")
	kim.item("rm a")
	must(ada.Book.Sweep(labeling.Verdict{Names: []string{"rm"}, Keep: true}))
	must(kim.Book.Sweep(labeling.Verdict{Names: []string{"rm"}}))
	for _, m := range []member{ada, kim, ada} {
		m.sync(dir)
	}
	equal(t, "swept", ada.item("rm a").BySweep || kim.item("rm a").BySweep, false)
	must(kim.Book.Sweep(labeling.Verdict{Names: []string{"rm"}}))
	kim.sync(dir)
	ada.sync(dir)
	equal(t, "swept knowingly", ada.item("rm a").BySweep && kim.item("rm a").BySweep, true)
}
