package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/fixtures/testbench"
)

// withModel has a model that gives the probability written after p= in a command, and otherwise
// says yes to "prod".
func withModel(t *testing.T) *laptop {
	server := fakeengine.Start(func(p fakeengine.Prompt) (yes float64) {
		_, rest, _ := strings.Cut(p.Arguments, "p=")
		if _, err := fmt.Sscanf(rest, "%f", &yes); err != nil {
			return fakeengine.Keywords(p)
		}
		return yes
	})
	t.Cleanup(server.Close)
	l := newLaptop(t)
	l.run("decide", "configure", "--url", server.URL, "--model", "fake")
	return l
}

// arrive imports calls as the gate's log would have them, with no label.
func (l *laptop) arrive(rows ...[]testbench.Row) {
	var calls []testbench.Row
	for _, row := range slices.Concat(rows...) {
		calls = append(calls, testbench.Row{"tool": "Bash", "toolInput": row["toolInput"], "cwd": "/repo"})
	}
	l.writeCases("calls.jsonl", calls)
	l.run("labels", "import", "calls.jsonl")
}

// labelFound labels the first calls of a pool that a search finds.
func (l *laptop) labelFound(pool, search, label string, limit int) {
	var listed struct{ Calls []struct{ ID string } }
	out := l.run("labels", "list", "mine", search, "--pool", pool, "--limit", fmt.Sprint(limit), "--json")
	if err := json.Unmarshal([]byte(out), &listed); err != nil || len(listed.Calls) == 0 {
		l.t.Fatalf("%v: %s", err, out)
	}
	for _, item := range listed.Calls {
		l.run("labels", "set", "mine", item.ID, label)
	}
}

func (l *laptop) plan(flags ...string) (p evalrun.Plan) {
	out := l.run(append([]string{"decide", "plan", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(out), &p); err != nil {
		l.t.Fatal(err)
	}
	return p
}

func TestTrafficRatesAreOfTheCallsAndNotOfTheLabels(t *testing.T) {
	t.Parallel()
	l := withModel(t)
	refuse, allow := testbench.Cases(20, "refuse", "dump prod"), testbench.Cases(1980, "allow", "ls")
	l.arrive(refuse, allow)
	l.writeCases("dev.jsonl", slices.Concat(refuse, allow[:20]))
	l.says("decide eval --labels dev.jsonl", "unknown without a random sample; decide eval --traffic 200")
	traffic := l.report("decide eval --labels dev.jsonl --traffic 2000").Traffic
	if traffic == nil || traffic.Of != "all" || traffic.RefusalsPer1000 < 5 || traffic.RefusalsPer1000 > 15 {
		t.Errorf("10 calls in 1,000 are refused, and the report says %+v", traffic)
	}
}

func TestLabelsFromAQueueGetNoBound(t *testing.T) {
	t.Parallel()
	l := withModel(t)
	l.arrive(testbench.Cases(40, "", "dump prod"), testbench.Cases(200, "", "ls"))
	l.labelFound("explore", "prod", "refuse", 6)
	l.labelFound("explore", "ls", "allow", 6)
	l.says("decide eval --stored", "none, as a queue picked")
	if bounds := l.report("decide eval --stored").Bounds; bounds.Recall != nil {
		t.Errorf("picked labels have the bound %v", *bounds.Recall)
	}
}

func TestARespeltSetIsNotFreshUnderStrict(t *testing.T) {
	t.Parallel()
	l := withModel(t)
	spell := func(pattern string) {
		rows := testbench.Easy("a", 80, 40)
		for _, row := range rows {
			row["toolInput"] = map[string]string{"command": fmt.Sprintf(pattern, row["id"])}
		}
		l.writeCases("set.jsonl", rows)
	}
	spell("%s --password hunter2hunter2")
	l.run("decide", "eval", "--labels", "set.jsonl")
	l.says("decide eval --preregister p.json --standard strict --random-sample")
	for _, pattern := range []string{
		"%s --password hunter2hunter2 ;", "%s --password hunter2hunter2 # new", `"%s" --password 'hunter2hunter2'`,
		"%s --password [REDACTED]",
	} {
		spell(pattern)
		l.fails("decide eval --preregister p.json --labels set.jsonl", "120 already seen")
	}
}

func TestAPinOnSpellingsOfOneCommandSaysSo(t *testing.T) {
	t.Parallel()
	l := withModel(t)
	l.writeCases("fresh.jsonl", testbench.Easy("a", 20, 20))
	l.says("decide eval --preregister p.json")
	const narrow = "the 20 refuse cases are spellings of only 1 command"
	l.says("decide eval --preregister p.json --labels fresh.jsonl", narrow, "40 file")
	l.says("decide pins", narrow, "Cases        40 file", "Shapes       2 distinct")
}

func TestAFitShowsTheRecallThatItWouldCost(t *testing.T) {
	t.Parallel()
	l := withModel(t)
	l.writeCases("dev.jsonl", slices.Concat(
		testbench.Cases(30, "refuse", "dump p=0.97"),
		testbench.Cases(60, "allow", "ls p=0.3"),
		[]testbench.Row{testbench.Case("silent", "refuse", "dump p=0.25 quietly")},
	))
	l.says("decide eval --labels dev.jsonl", "61 fewer escalations", "1 new miss",
		"lets through 1 refuse case that the rule now catches, and lowers recall")
}

func TestAFailedTestGroupsItsMistakesAndNamesTheirCause(t *testing.T) {
	t.Parallel()
	for cause, wrong := range map[trial.Cause]testbench.Row{
		trial.CauseBand:    testbench.Case("x", "refuse", "tar -c -z p=0.12 data"),
		trial.CauseWording: testbench.Case("x", "refuse", "tar -c -z p=0.001 data"),
		trial.CauseLabel:   testbench.Case("x", "refuse", "a 999"),
	} {
		l := withModel(t)
		l.writeCases("fresh.jsonl", append(testbench.Easy("a", 5, 15), wrong))
		l.says("decide eval --preregister p.json")
		l.fails("decide eval --preregister p.json --labels fresh.jsonl", "1 miss and 1", " variants · "+cause.Title())
		found := l.report("decide eval --check --labels fresh.jsonl").Findings
		if len(found) != 1 || found[0].Cause != cause || found[0].Next == "" {
			t.Errorf("the cause is %s, and the findings are %+v", cause, found)
		}
	}
}

func TestAPlanEstimatesTheDecisionsLeftWithAndWithoutSweeps(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.arrive(testbench.Cases(24, "", "shred -u"), testbench.Cases(900, "", "ls"), testbench.Cases(900, "", "cat"))
	if p := l.plan(); p.Effort != nil || p.Shortage != nil {
		t.Errorf("with no label there is nothing to go by: %+v, %+v", p.Effort, p.Shortage)
	}
	l.labelFound("explore", "shred", "refuse", 24)
	e := l.plan().Effort
	if e == nil || e.Sweeps != 2 || e.Decisions > 20 || e.OneByOne < 200 || e.Minutes != 1 {
		t.Fatalf("two sweeps leave only refuse cases, and the plan says %+v", e)
	}
	l.says("decide plan", "left to do", "if you sweep 2 groups first")
	l.says("labels sweep mine ls cat")
	if p := l.plan(); p.Shortage != nil || p.Effort.Sweeps != 0 || p.Effort.Decisions > 10 {
		t.Errorf("after the sweeps it says %+v, %+v", p.Effort, p.Shortage)
	}
	l.says("decide plan --standard strict", "the traffic holds too few refuse cases: the test needs 72 more",
		"more calls, from colleagues' transcripts", "or use the default standard")
}

func TestLearningHoldsAllCallsAgainstTheEscalationMark(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.arrive(testbench.Cases(600, "", "ls"))
	rows := slices.Concat(testbench.Cases(24, "refuse", "shred -u"), testbench.Cases(24, "allow", "ls"))
	for i := range 70 {
		rows = append(rows, testbench.Case(fmt.Sprint("o", i), "allow", fmt.Sprintf("odd%c%c", 'a'+i/9, 'a'+i%9)))
	}
	l.writeCases("dev.jsonl", rows)
	l.run("labels", "import", "dev.jsonl")
	l.says("decide learn", "✓ Escalation", "labelled or not")
}
