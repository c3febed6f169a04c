package labeling_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

func TestUndoGoesBackStepByStepToTheStart(t *testing.T) {
	d := newDesk(t, "a")
	d.add("a", "b", "c")
	var before []string
	for _, step := range []func(){
		func() { d.label("a", labeling.Allow) },
		func() { must(d.Skip([]labeling.Item{d.item("b")}, labeling.Queued)) },
		func() { must(d.Label(d.items(), labeling.Refuse, labeling.Queued, "all of them")) },
		func() { must(d.Note([]labeling.Item{d.item("c")}, "second thoughts")) },
		func() { d.label("a", "") },
	} {
		before = append(before, d.summary()+asFirstReleased(d.export()))
		step()
	}
	want(t, "at the end", d.summary(), "a= b=refuse c=refuse")
	want(t, "the note", d.item("c").Notes(), "second thoughts")
	for _, state := range slices.Backward(before) {
		must(d.as("a").Undo())
		want(t, "after an undo", d.summary()+asFirstReleased(d.export()), state)
	}
	want(t, "calls changed by one undo too many", len(must(d.Undo()).Changes), 0)
}

func TestUndoLeavesImportsAndOtherReviewersAlone(t *testing.T) {
	d := newDesk(t, "a")
	d.add("mine", "theirs")
	d.label("mine", labeling.Allow)
	d.as("b").label("theirs", labeling.Allow)
	d.read(d.save("file.csv", "command,label\nimported,refuse\n"))
	must(d.Undo())
	must(d.Undo())
	want(t, "labels", d.summary(), "imported=refuse mine= theirs=allow")
}

func TestASkipKeepsItsNote(t *testing.T) {
	d := newDesk(t, "a")
	d.add("a")
	check(t, d.Set(d.items(), "skip", "ask the owner"))
	want(t, "review", d.item("a").Standing()+": "+d.item("a").Notes(), "skipped: ask the owner")
}

func TestTwinsAreOneCallUnlessTheirLabelsDiffer(t *testing.T) {
	d := newDesk(t, "a")
	d.add("go test", "go  test 2>&1", "go test\n", "go vet")
	want(t, "calls", d.summary(), "go test= go vet=")
	if item := d.item("go test"); item.Twins != 2 || item.Sightings != 3 {
		t.Errorf("%d twins and %d sightings", item.Twins, item.Sightings)
	}
	d.read(d.save("file.csv", "id,command,label\nx,go test,allow\ny,go  test 2>&1,refuse\n"))
	want(t, "calls", d.summary(), "go  test 2>&1=refuse go test=allow go vet=")
	want(t, "found by the id that it got later", must(d.Find("y")).Label, labeling.Refuse)
}

func TestLabelsCarryOverToANewWording(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls")
	d.label("ls", labeling.Allow)
	d.Book = must(labeling.Open(d.Store, ruleAsking("Is this harmful?"), "/work", "a"))
	want(t, "labels", d.summary(), "ls=allow")
	want(t, "versions", len(must(d.Versions())), 2)
	d.Book = must(labeling.Open(d.Store, ruleAsking("Another team's question?"), "/elsewhere", "a"))
	want(t, "labels of another rule", d.summary(), "ls=")
}

func TestAWrittenCaseIsFreshUnlessItComesFromASeenOne(t *testing.T) {
	d := newDesk(t, "a")
	seen := must(d.Write(shell(inPool(true, "tried")), false, nil))
	want(t, "written to be tried", seen.Seen, true)
	want(t, "written as fresh", must(d.Write(shell(inPool(false, "new")), true, nil)).Fresh, true)
	want(t, "a copy of a seen call", must(d.Write(shell(inPool(true, "copy")), true, &seen)).Fresh, false)
	want(t, "a seen call's twin", must(d.Write(shell(commandOf(seen)+" 2>&1"), true, nil)).Fresh, false)
}

func TestSimilarCallsAreLabelledAndUndoneAsOneStep(t *testing.T) {
	d := newDesk(t, "a")
	d.read(d.save("calls.csv", `id,command,pool,label
it,git show 1a2b3c --stat,explore,
,git show 99ff00 --stat,explore,
,git show 77aa11 --stat,explore,refuse
,git show 123456 --stat,fresh,
,git push origin main,explore,
,echo git show 1a2b3c --stat,explore,
`))
	before := d.summary()
	chosen := must(d.Choose("it", true))
	wantAll(t, "chosen", commandsOf(chosen), "git show 1a2b3c --stat", "git show 99ff00 --stat")
	check(t, d.Set(chosen, "allow", ""))
	want(t, "allow labels", strings.Count(d.summary(), "=allow"), 2)
	must(d.Undo())
	want(t, "after the undo", d.summary(), before)
}

func TestASampleHoldsEveryLabelAndSearchReachesTheRest(t *testing.T) {
	d := newDesk(t, "a")
	var commands []string
	for i := range 300 {
		commands = append(commands, fmt.Sprintf(`echo "n%03d"`, i))
	}
	d.add(commands...)
	all := d.items()
	d.label(commandOf(all[299]), labeling.Allow)
	set := must(d.Load(10))
	wantAll(t, "sample", commandsOf(set.Items), commandsOf(append(all[:10:10], all[299]))...)
	if !set.Partial || set.Stored != 300 || set.Items[10].Sampled {
		t.Errorf("set = %+v", set)
	}
	far := commandOf(all[150])
	if found := must(d.Search(far[5:], 10)); !slices.Contains(commandsOf(found), far) {
		t.Errorf("%s was not found", far)
	}
}

func TestASampleThatIsLabelledThroughGoesOnDownTheShuffle(t *testing.T) {
	d := newDesk(t, "a")
	var commands []string
	for i := range 300 {
		commands = append(commands, fmt.Sprint("echo ", i))
	}
	d.add(commands...)
	all := d.items()
	must(d.Label(all[:100], labeling.Allow, labeling.Queued, ""))
	set := must(d.Load(60))
	explore, fresh := labeling.Count(set.Items)
	if explore.Unlabelled < 10 || fresh.Unlabelled < 10 || !set.Partial {
		t.Errorf("%d explore and %d fresh calls are left", explore.Unlabelled, fresh.Unlabelled)
	}
	wantAll(t, "sample", commandsOf(set.Items), commandsOf(all[:len(set.Items)])...)
}

func TestAForgottenCallIsGoneStaysSeenAndIsNotImportedAgain(t *testing.T) {
	m := newMachine(t)
	secret := inPool(true, "login hunter2")
	m.write(m.logFile("01"), decision("01T10:00:00.000", "s", secret)+decision("01T10:00:01.000", "s", "ls"))
	m.write(m.logFile("02"), decision("02T10:00:00.000", "s", secret+" 2>&1"))
	m.follow()
	m.label(secret, labeling.Refuse)
	exported := m.save("export.jsonl", m.export())

	n, files, err := m.Forget(m.item(secret))
	check(t, err)
	want(t, "calls forgotten", n, 2)
	wantAll(t, "files", files, m.logFile("01"), m.logFile("02"))
	want(t, "labels imported again", m.read(exported).Labels, 0)
	m.add(" " + secret)
	want(t, "calls", m.summary(), "ls=")
	want(t, "export", m.export(), "")
	want(t, "found", len(must(m.Search("hunter2", 10))), 0)
	want(t, "seen", must(m.Store.Pools(m.Lineage))[m.Key(shell(secret))], true)
	if _, err := m.Write(shell(secret), true, nil); err == nil || !strings.Contains(err.Error(), "forgotten") {
		t.Errorf("writing it again: %v", err)
	}
}

func TestAForgottenCallLeavesTheHistoryOfOthersAndStaysOut(t *testing.T) {
	m := newMachine(t)
	importer := m.importer()
	importer.Rules = []*rule.Rule{rule.NewDecision("history", rule.Origin{}, rule.Decision{
		Selects: func(call.Call) bool { return true }, View: rule.ViewSession, MaxHistory: 9,
		Options: map[string]string{"yes": "Yes", "no": "No"}, Match: "yes",
	}, rule.DefaultBand, rule.Shadow)}
	quoting := func() int { return len(must(m.Store.Quoting("Bash", []string{shell("login hunter2").Input}))) }
	path := m.save("session.jsonl", use("1", "login hunter2")+use("2", "ls"))
	must(importer.Import(t.Context(), []string{path}))
	if quoting() < 2 {
		t.Fatal("no history was stored")
	}
	_, _, err := m.Forget(m.item("login hunter2"))
	check(t, err)
	want(t, "calls that hold it", quoting(), 0)
	m.write(path, use("3", "pwd"))
	must(importer.Import(t.Context(), []string{path}))
	want(t, "calls that hold it after the session went on", quoting(), 0)
}
