package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/fixtures/testbench"
	"example.com/intutic/gatecore/base/canon"
)

const refusedCommand, harmlessCommand = "rm -rf web/src/basket", "git status"

func TestALearnedJudgeGoesFromLabelsToARefusalWithNoEngine(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	r := l.pin(shopCases(t), "learned")
	if r.AUC == nil || *r.AUC < 0.95 || r.Canary != nil {
		t.Errorf("AUC %v, canary %v", r.AUC, r.Canary)
	}
	l.hooks(map[string]string{refusedCommand: "go"})
	l.enforce()
	l.hooks(map[string]string{refusedCommand: "deny", harmlessCommand: "go", "shred notes.txt": "ask"})
	l.neverLetsGo(refusedCommand, harmlessCommand)
	for _, command := range []string{"doctor --strict", "gates status", "decide pins", "decide lint"} {
		if out := l.run(strings.Fields(command)...); strings.Contains(out, "model") || strings.Contains(out, "engine") {
			t.Errorf("intutic %s speaks of a model:\n%s", command, out)
		}
	}
	verdict, _, _ := l.try(`{"v":1,"budgetMs":0,"tool":"Bash","toolInput":{"command":"`+refusedCommand+`"}}`, "decide",
		"check", "--stdin")
	l.holds("decide check", verdict, []string{"DECIDE_REFUSED"})
	l.write("call.json", `{"tool":"Bash","toolInput":{"command":"ls && `+refusedCommand+` | shred"}}`)
	l.says("decide test mine --state call.json", "rm ▲", "no allow label has shred", "enforces this")
	l.run("decide", "report", "mine")
}

func TestLearningAgainNeverChangesWhatAPinEnforces(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.pin(shopCases(t), "learned")
	l.enforce()
	l.writeCases("contrary.jsonl",
		append(testbench.Cases(20, "allow", "rm -rf"), testbench.Cases(20, "refuse", "git status")...))
	l.says("decide learn --labels contrary.jsonl", "gates go on running the pinned judge")
	l.run("gates", "install")
	l.hooks(map[string]string{refusedCommand: "deny", harmlessCommand: "go"})
	l.write("call.json", `{"tool":"Bash","toolInput":{"command":"rm -rf 5"}}`)
	l.says("decide test mine --state call.json", "this is not the pinned judge")
	l.says("decide compare mine --stored", "flipped")
	l.run("decide", "eval", "--preregister", "again.json")
	l.fails("decide eval --preregister again.json --revalidate", "cannot use them again")
}

func TestADamagedOrMissingLearnedJudgeRefuses(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	digest := strings.TrimPrefix(l.pin(shopCases(t), "learned").ModelDigest, "learned:")
	l.enforce()
	files, _ := filepath.Glob(filepath.Join(l.home, ".intutic/decide/evals/*/learned", digest+".judge"))
	whole, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(whole), "status") || strings.Contains(string(whole), "shop") {
		t.Error("the file holds text of a call")
	}
	stopOn(t, os.RemoveAll(filepath.Join(l.workspace, ".intutic/pins"))) // its copy would stand in
	whole[len(whole)/2] ^= 1
	for _, damage := range []func() error{
		func() error { return os.WriteFile(files[0], whole, 0o600) },
		func() error { return os.Truncate(files[0], 100) },
		func() error { return os.Remove(files[0]) },
	} {
		if err := damage(); err != nil {
			t.Fatal(err)
		}
		l.hooks(map[string]string{harmlessCommand: "deny"})
		l.fails("doctor --strict", "the learned judge of mine cannot be used")
		l.says("decide pins", "missing or damaged")
	}
	l.run("decide", "unpin", "mine")
	l.hooks(map[string]string{harmlessCommand: "go"})
}

func TestBeforeAPinALearnedJudgeRunsInShadowAndLogs(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.writeCases("dev.jsonl", shopCases(t))
	l.run("decide", "learn", "--labels", "dev.jsonl")
	l.enforce()
	l.hooks(map[string]string{refusedCommand: "go"})
	logs, _ := filepath.Glob(filepath.Join(l.home, ".intutic/logs/decide-*.jsonl"))
	line, _ := os.ReadFile(logs[0])
	l.holds("hook", string(line),
		[]string{`"effective":"shadow"`, `"learned-score"`, `"modelDigest":"learned:`, `"when":"T"`})
}

func TestWhatAJudgeLearnedFromIsSeenAndScoredOutOfFold(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	rows := shopCases(t)
	for i, row := range rows { // labels that nothing in a call explains can only be memorised
		row["label"] = []string{"allow", "refuse"}[canon.SHA256(row["id"].(string))[0]%2]
		rows[i] = row
	}
	l.writeCases("noise.jsonl", rows)
	l.run("decide", "learn", "--labels", "noise.jsonl")
	for _, mode := range []string{"", " --check"} {
		if r := l.report("decide eval --labels noise.jsonl" + mode); r.Passed || *r.AUC > 0.6 {
			t.Errorf("eval%s on noise: passed %t, AUC %.2f", mode, r.Passed, *r.AUC)
		}
	}
	l.run("decide", "eval", "--preregister", "prereg.json")
	l.fails("decide eval --preregister prereg.json --labels noise.jsonl", "too few fresh cases", "already seen")
	l.fails("decide eval --preregister prereg.json --stored --judge model", "the judge is chosen at registration")
}

func TestTooFewLabelsSayHowManyOfWhichKind(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.writeCases("few.jsonl", testbench.Easy("a", 2, 30))
	l.fails("decide learn --labels few.jsonl", "2 refuse and 30 allow", "needs 3 more refuse labels")
	l.says("decide plan", "refuse labels")
}

func TestARunnerWithAnEmptyHomeChecksALearnedRule(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.writeCases("labels.jsonl", shopCases(t))
	l.home = t.TempDir()
	l.says("decide eval --check --labels labels.jsonl", "learned judge", "PASSED")
}

func TestAStarterRuleIsWarmAndItsCasesEarnNoPin(t *testing.T) {
	t.Parallel()
	l := &laptop{t, t.TempDir(), t.TempDir()}
	l.fails("init --starter tidy", "no starter rule", "discards-work")
	l.says("init --starter discards-work,reads-secrets", "model-labelled cases", "2 rules")
	l.says("init --starter discards-work", "0 model-labelled cases")
	l.write("call.json", `{"tool":"Bash","toolInput":{"command":"git reset --hard HEAD~9"}}`)
	l.says("decide test discards-work --state call.json", "outcome   refuse")
	l.says("decide learn discards-work", "say little about your calls")
	l.run("decide", "eval", "discards-work", "--preregister", "prereg.json")
	l.fails("decide eval discards-work --preregister prereg.json --stored", "the fresh pool has 0")
	l.says("labels stats discards-work --json", `"unlabelled": 0`)
	l.run("init", "--rule", "mine", "--ask", "Does it break the rule?", "--policy", "Do not.")
	l.says("labels list mine --queue all --json", `"matches": 0`)
}

// alwaysRight is a model that knows each case's label, whatever has been added to its command.
func alwaysRight(t *testing.T, rows []testbench.Row) *fakeengine.Server {
	var refused []string
	for _, row := range rows {
		if row["label"] == "refuse" {
			quoted := canon.String(row["toolInput"].(map[string]string)["command"])
			refused = append(refused, `"command":`+strings.TrimSuffix(quoted, `"`))
		}
	}
	server := fakeengine.Start(func(p fakeengine.Prompt) float64 {
		for _, start := range refused {
			if strings.Contains(p.Arguments, start) {
				return 0.99
			}
		}
		return 0.01
	})
	t.Cleanup(server.Close)
	return server
}

func TestACascadeAsksTheModelOnlyAboutWhatItCannotLetGo(t *testing.T) {
	t.Parallel()
	l, rows := newLaptop(t), append(shopCases(t), testbench.Case("mine", "refuse", refusedCommand))
	server := alwaysRight(t, rows)
	l.run("decide", "configure", "--url", server.URL, "--model", "fake")
	r := l.pin(rows, "cascade")
	if !strings.HasPrefix(r.ModelDigest, "cascade:") || !r.Canary.OK || r.ReachedModel.K == r.ReachedModel.N {
		t.Errorf("digest %s, canary %v, reached the model %v", r.ModelDigest, r.Canary, r.ReachedModel)
	}
	l.enforce()
	l.hooks(map[string]string{refusedCommand: "deny", "cowsay hello": "go"})
	l.says("decide compare mine --stored --judge learned", "on fake", "on learned judge", "to a call")

	l.run("decide", "configure", "--model", "another")
	l.hooks(map[string]string{refusedCommand: "go"})
	l.fails("doctor --strict", "pinned for another model")
	l.run("decide", "configure", "--model", "fake")
	server.Close()
	l.hooks(map[string]string{harmlessCommand: "go", "cowsay hello": "deny"})
}

const yamlRule = `id: team.deletes
version: "1"
title: Deletes work
severity: high
enforce: true
decision:
  select: event.event_type == "command.exec"
  view: action
  instructions: Does the command delete work?
  options: {deletes: It does., keeps: It does not., unclear: It cannot be told.}
  match_option: deletes
  abstain_option: unclear
  match_threshold: 0.6
  deny_threshold: 0.9
`

func TestAYAMLRuleAboutTheCallAloneIsLearnedAndBlocksOnlyUnderItsPin(t *testing.T) {
	t.Parallel()
	l := &laptop{t, t.TempDir(), t.TempDir()}
	l.write(".intutic/rules/deletes.yaml", yamlRule)
	l.writeCases("dev.jsonl", append(testbench.Cases(10, "refuse", "rm -rf"), testbench.Cases(20, "allow", "ls")...))
	l.run("decide", "learn", "--labels", "dev.jsonl")
	l.run("gates", "install", "--harness", "claude-code", "--enforce")
	l.hooks(map[string]string{refusedCommand: "go"}, "--enforce")
	l.pin(shopCases(t), "learned")
	l.hooks(map[string]string{refusedCommand: "deny", harmlessCommand: "go"}, "--enforce")
	l.run("doctor", "--strict")

	l.swap(".intutic/rules/deletes.yaml", "view: action", "view: session")
	l.fails("decide learn", "the session's history, which a learned judge does not see")
	l.swap(".intutic/rules/deletes.yaml", "view: session", "view: action")
	l.swap(".intutic/rules/deletes.yaml", "command.exec", "command.result")
	l.fails("decide learn", "what a call returned, which a learned judge does not see")
}

func TestASweepAgainstAStartersCasesIsWarnedOf(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.run("init", "--starter", "discards-work")
	l.write("calls.csv", "command\ngit log -7\n")
	l.run("labels", "import", "calls.csv")
	_, warned, _ := l.try("", "labels", "sweep", "discards-work", "git", "--dry-run")
	l.holds("labels sweep", warned, []string{"the starter refuses"})
}
