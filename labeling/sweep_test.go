package labeling_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

func (d desk) sweep(names ...string) labeling.Sweeping {
	return must(d.Sweep(labeling.Verdict{Names: names}))
}

func (d desk) keep(names ...string) { must(d.Sweep(labeling.Verdict{Names: names, Keep: true})) }

// allowed lists the commands that are labelled allow.
func (d desk) allowed() string {
	commands := commandsOf(slices.DeleteFunc(d.items(), func(i labeling.Item) bool {
		return i.Label != labeling.Allow
	}))
	slices.Sort(commands)
	return strings.Join(commands, ", ")
}

// groups is the survey as "name calls/clears state".
func (d desk) groups(pool string) string {
	var all []string
	for _, g := range must(d.Survey(pool, labeling.All)).Groups {
		all = append(all, fmt.Sprintf("%s %d/%d %s", g.Name, g.Calls, g.Clears, g.State))
	}
	return strings.Join(all, ", ")
}

func numbered(n int, pattern string) (commands []string) {
	for i := range n {
		commands = append(commands, fmt.Sprintf(pattern, i))
	}
	return commands
}

func TestACallIsAllowedOnceAllItsGroupsAreSwept(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls", "ls  ", "ls | wc", "ls $(rm a)", "ls > a", "ls; (", "git log", "git push")
	want(t, "groups", d.groups(""), "ls 4/1 open, git 2/2 open, > 1/0 open, git log 1/1 open, git push 1/1 open, "+
		"rm 1/0 open, wc 1/0 open")
	want(t, "sweeping", d.sweep("ls").String(), "Swept ls: 1 allowed, 3 waiting on other groups.")
	d.sweep("wc", "git  log")
	want(t, "allowed", d.allowed(), "git log, ls, ls | wc")
	want(t, "origin", d.item("ls").Origin, labeling.Swept)
	want(t, "seen calls", len(must(d.Store.Pools(d.Lineage))), 0)
	wantAll(t, "undone", must(d.Undo()).Groups, "git log", "wc")
	want(t, "allowed after the undo", d.allowed(), "ls")
	d.sweep(">")
	want(t, "allowed with redirections", d.allowed(), "ls, ls > a")
}

func TestAMisspeltGroupSweepsNothing(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls", "git status")
	_, err := d.Sweep(labeling.Verdict{Names: []string{"ls", "git", "status"}})
	want(t, "refused", err != nil, true)
	want(t, "allowed", d.allowed(), "")
}

func TestACutCallIsNeverSwept(t *testing.T) {
	d := newDesk(t, "a")
	must(d.Store.Ingest(nil, []store.Arrival{{Call: must(labeling.Stored(shell("ls a"), store.Cut))}}, nil))
	d.add("ls b")
	d.sweep("ls")
	want(t, "allowed", d.allowed(), "ls b")
}

func TestAKeptSubcommandStaysOutOfItsProgramsSweep(t *testing.T) {
	d := newDesk(t, "a")
	d.add("git log", "git diff", "git reset --hard", "git -c a=b reset --hard")
	d.keep("git reset")
	d.sweep("git")
	want(t, "allowed", d.allowed(), "git diff, git log")
	d.keep("git log")
	want(t, "allowed once log is kept", d.allowed(), "git diff")
}

func TestLaterCallsAreOfferedUnlessTheirTwinWasSwept(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls a")
	d.sweep("ls")
	d.add("ls  a;", "ls b", "pwd")
	want(t, "groups", d.groups(""), "ls 1/1 offered, pwd 1/1 open")
	want(t, "allowed", d.allowed(), "ls a")
	want(t, "labelled", must(d.Sweep(labeling.Verdict{Offered: true})).Labelled, 1)
	want(t, "allowed once taken", d.allowed(), "ls a, ls b")
}

func TestASweepOfOnePoolIsOfferedInTheOther(t *testing.T) {
	d := newDesk(t, "a")
	fresh := inPool(true, "ls a")
	d.add(fresh, inPool(false, "ls b"))
	must(d.Sweep(labeling.Verdict{Names: []string{"ls"}, Pool: labeling.PoolFresh}))
	want(t, "explore", d.groups(labeling.PoolExplore), "ls 1/1 offered")
	check(t, d.See([]labeling.Item{d.item(fresh)}))
	want(t, "allowed, also once it is spent", d.allowed(), fresh)
}

func TestOneRefuseLabelReopensItsGroupsUntilItIsTakenBack(t *testing.T) {
	d := newDesk(t, "a")
	d.add("cd a", "find a", "cd a && find a -delete", "pwd")
	d.sweep("cd", "find", "pwd")
	d.as("b").label("cd a && find a -delete", labeling.Refuse)
	want(t, "allowed", d.allowed(), "pwd")
	want(t, "groups", d.groups(""), "cd 1/1 reopened, find 1/1 reopened")
	want(t, "label", d.item("cd a && find a -delete").Standing(), "refuse")
	d.sweep("cd")
	_, err := d.Sweep(labeling.Verdict{Names: []string{"find"}})
	want(t, "a sweep against the label is refused", err != nil && strings.Contains(err.Error(), "-delete"), true)
	want(t, "allowed after sweeping cd again", d.allowed(), "cd a, pwd")
	must(d.as("b").Undo())
	want(t, "allowed after the undo", d.allowed(), "cd a, cd a && find a -delete, find a, pwd")
}

func TestUndoGoesBackThroughLabelsAndSweepsInTurn(t *testing.T) {
	d := newDesk(t, "a")
	d.add("ls", "pwd", "rm a")
	d.label("pwd", labeling.Allow)
	d.sweep("ls")
	d.label("rm a", labeling.Refuse)
	for _, left := range []string{"ls=allow pwd=allow rm a=", "ls= pwd=allow rm a=", "ls= pwd= rm a="} {
		must(d.Undo())
		want(t, "left", d.summary(), left)
	}
}

func (d desk) audit() []labeling.Item {
	return slices.DeleteFunc(d.items(), func(i labeling.Item) bool { return !i.AwaitsAudit() || !i.Fresh })
}

func TestTheAuditReachesSmallGroupsAndEnds(t *testing.T) {
	d := newDesk(t, "a")
	d.add(append(numbered(300, "ls %d"), inPool(true, "pwd"), inPool(true, "wc"))...)
	d.sweep("ls", "pwd", "wc")
	var groups []string
	for due := d.audit(); len(due) > 0; due = d.audit() {
		groups = append(groups, due[0].Sweep.Name)
		must(d.Label(due[:1], labeling.Allow, labeling.Searched, ""))
		want(t, "origin", d.item(commandOf(due[0])).Origin, labeling.Audited)
	}
	slices.Sort(groups)
	wantAll(t, "audited groups", groups, "ls", "pwd", "wc")
}

func TestOnlyTrafficThatIsLabelledWholeIsACensus(t *testing.T) {
	d := newDesk(t, "a")
	ls, rm := inPool(true, "ls"), inPool(true, "rm")
	d.add(ls, rm, inPool(false, "pwd"))
	written := must(d.Write(shell("rm -rf b"), true, nil))
	must(d.Label([]labeling.Item{written}, labeling.Refuse, labeling.Written, ""))
	census := func() []string {
		items := slices.DeleteFunc(must(d.Labelled()), func(i labeling.Item) bool { return !i.Census })
		return slices.Sorted(slices.Values(commandsOf(items)))
	}
	d.sweep("ls")
	wantAll(t, "with a call left", census())
	d.label(rm, labeling.Refuse)
	wantAll(t, "with none left", census(), ls, rm)
}

func TestSweptLabelsTravelAsSweptAndComeBackAsNothing(t *testing.T) {
	d, other := newDesk(t, "a"), newDesk(t, "b")
	d.add("ls a", "ls b", "rm a")
	d.sweep("ls")
	text := d.export()
	want(t, "swept rows", strings.Count(text, `,"swept":true}`), 2)
	want(t, "labels from its own export", d.read(d.save("own.jsonl", text)).Labels, 0)
	want(t, "labels elsewhere", other.read(other.save("a.jsonl", text)).Labels, 2)
	want(t, "origin elsewhere", other.item("ls a").Origin, labeling.Swept)
	want(t, "exported again", other.export(), text)
	d.label("ls a", labeling.Refuse)
	want(t, "labels for a reopened group", d.read(d.save("old.jsonl", text)).Labels, 0)
}

// A large store is surveyed from counts, which must agree with reading every call.
func TestALargeStoresCountsAreThoseOfItsCalls(t *testing.T) {
	d := newDesk(t, "a")
	d.add(slices.Concat(numbered(labeling.WholeStore, "ls %d"), numbered(60, "ls  %d;"), numbered(80, "ls %d | wc"),
		numbered(40, "rm %d"), numbered(9, "$RUN %d"))...)
	d.sweep("ls")
	d.add(slices.Concat(numbered(30, "ls new%d"), numbered(30, "ls %d # again"))...)
	items := d.items()
	removals := slices.DeleteFunc(slices.Clone(items), func(i labeling.Item) bool { return !i.Mix.Has("rm") })
	must(d.Label(removals[:5], labeling.Refuse, labeling.Queued, ""))
	must(d.Label(items[:50], labeling.Allow, labeling.Queued, ""))
	check(t, d.See(slices.Concat(removals[3:20], items[40:400])))
	_, _, err := d.Forget(removals[30])
	check(t, err)
	items = d.items()
	explore, fresh := labeling.Count(items)
	for pool, tally := range map[string]labeling.Tally{labeling.PoolExplore: explore, labeling.PoolFresh: fresh} {
		survey := must(d.Survey(pool, labeling.All))
		want(t, pool+" unlabelled", survey.Unlabelled, tally.Unlabelled)
		want(t, pool+" swept", survey.Swept, tally.Swept)
		want(t, pool+" groups", len(survey.Groups), 3)
		for _, group := range survey.Groups {
			if group.Name != "ls" {
				want(t, pool+" "+group.Name, group.Calls, len(labeling.InGroup(items, group.Name, pool)))
			}
		}
	}
	want(t, "a run takes a sample of the swept calls", len(must(d.Labelled())) < 2*labeling.DeskSample, true)
}
