package decidelog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/rule"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var readings = rule.Readings{{Known: true, P: 0.97},
	{Known: true, P: 0.9, Mean: []float64{0.9, 0.06, 0.04}, Spread: []float64{0.1, 0.05, 0.05}}}

func twoQuestions(t testing.TB) *rule.Rule {
	r, err := rule.Parse(`{"id":"x","on":"tool_call","tools":["Bash"],"when":"a AND b != `+
		`none_of_these","questions":{"a":{"type":"yes_no","ask":"Is it bad?"},`+
		`"b":{"type":"choice","ask":"Which is it?","options":["y","x"]}}}`, rule.Origin{SOP: "local:a.md"})
	must(t, err)
	return r
}

// decision is a line about a command, judged by so many rules.
func decision(t testing.TB, command string, rules int) decidelog.Decision {
	d := decidelog.Decision{Head: decidelog.Head{V: 1, Event: decidelog.EventDecision, At: "2026-10-20T09:00:01.234Z"}}
	d.SetCall(call.New("Bash", canon.Object{}.With("command", command), "/repo"))
	d.Rules = slices.Repeat([]decidelog.Rule{
		{Ref: "local:a.md#x", Answers: decidelog.Answers(twoQuestions(t), judge.Answer{Readings: readings})},
	}, rules)
	return d
}

func written(t testing.TB, d decidelog.Decision) ([]byte, decidelog.Decision) {
	h := home.Home{Dir: t.TempDir()}
	must(t, decidelog.Write(h, d))
	line, err := os.ReadFile(decidelog.Files(h)[0])
	must(t, err)
	d, err = decidelog.ParseDecision(line)
	must(t, err)
	return line, d
}

func TestACallAndItsAnswersSurviveTheLog(t *testing.T) {
	line, d := written(t, decision(t, "echo '<é>' && ls", 1))
	if c, redacted, cut := d.Call(); c != (call.Call{
		Tool:  "Bash",
		Input: `{"command":"echo '<é>' && ls"}`,
		Cwd:   "/repo",
	}) || redacted || cut {
		t.Errorf("got %+v, %v, %v", c, redacted, cut)
	}
	for i, q := range twoQuestions(t).Questions {
		if got := d.Rules[0].Answers[q.Name].Reading(q.Question); !reflect.DeepEqual(got, readings[i]) {
			t.Errorf("%s came back as %+v", q.Name, got)
		}
	}
	const answers = `{"a":{"type":"yes_no","p":0.97,"pRaw":0.97,"value":"T","band":[0.15,0.85]},"b":{"type":"choice",` +
		`"p":{"y":0.9,"x":0.06,"none_of_these":0.04},` +
		`"spread":{"y":0.1,"x":0.05,"none_of_these":0.05},"atoms":{"b == none_of_these":"F"},"band":[0.15,0.85]}}`
	if !bytes.Contains(line, []byte(answers)) || !bytes.Contains(line, []byte("<é>")) {
		t.Errorf("the line is %s", line)
	}
}

func TestRedactingAndCuttingAreEachFlagged(t *testing.T) {
	for command, want := range map[string][2]bool{
		"PGPASSWORD=hunter2 psql": {true, false},
		strings.Repeat("é", 3000): {false, true},
		"echo [REDACTED]":         {false, false},
	} {
		_, d := written(t, decision(t, command, 1))
		if _, redacted, cut := d.Call(); [2]bool{redacted, cut} != want || len(d.ArgsExcerpt) > 2048 ||
			!json.Valid([]byte(d.ArgsExcerpt)) {
			t.Errorf("%.30s: redacted %v, cut %v: %s", command, redacted, cut, d.ArgsExcerpt)
		}
	}
}

func TestALongLineGivesUpArgumentsThenMeansThenAnswers(t *testing.T) {
	var stages []string
	for rules := 1; rules < 60; rules++ {
		line, d := written(t, decision(t, strings.Repeat("x", 2000), rules))
		stage := "whole"
		switch {
		case len(d.Rules) == 0:
			stage = "head"
		case d.Rules[0].Answers == nil:
			stage = "no answers"
		case d.Rules[0].Answers["b"].P == nil:
			stage = "no means"
		case *d.ArgsCut:
			stage = "cut"
		}
		stages = append(stages, stage)
		if len(line) > 8192 || d.Truncated != (stage != "whole") {
			t.Errorf("%d rules: %d bytes, %s, truncated %v", rules, len(line), stage, d.Truncated)
		}
	}
	if got := fmt.Sprint(slices.Compact(stages)); got != "[whole cut no means no answers head]" {
		t.Errorf("the stages were %s", got)
	}
}

var upstreamExcerpts = []struct {
	excerpt, input string
	redacted, cut  bool
}{
	{`{"command":"ssh [REDACTED]"}`, `{"command":"ssh [REDACTED]"}`, true, false},
	{`{"ts":[REDACTED]}`, `{"ts":"[REDACTED]"}`, true, false},
	{`{"command":"x\[REDACTED]"}`, `{"command":"x[REDACTED]"}`, true, false},
	{`{"command":"rm no\`, `{"command":"rm no"}`, false, true},
	{`{"a":[1,`, `{"excerpt":"{\"a\":[1,"}`, false, true},
}

func TestTheBrokenExcerptsOfIntutic3AreMended(t *testing.T) {
	for _, want := range upstreamExcerpts {
		d := decidelog.Decision{ArgsExcerpt: want.excerpt}
		if c, redacted, cut := d.Call(); c.Input != want.input || redacted != want.redacted || cut != want.cut {
			t.Errorf("%s: got %s, %v, %v", want.excerpt, c.Input, redacted, cut)
		}
	}
}

func TestUpstreamsLinesAreWrittenBackByteForByte(t *testing.T) {
	compared := 0
	for line := range bytes.Lines(shared.Read(t, "vectors/decide-log.jsonl")) {
		if !bytes.Contains(line, []byte(`"lane"`)) {
			continue
		}
		d, err := decidelog.ParseDecision(line)
		must(t, err)
		for _, r := range d.Rules { // a map has lost the order of a choice's options
			for name, a := range r.Answers {
				if a.Type == "choice" {
					_, text, _ := bytes.Cut(line, []byte(`"`+name+`":`))
					var raw struct{ P, Spread, Atoms json.RawMessage }
					must(t, json.NewDecoder(bytes.NewReader(text)).Decode(&raw))
					a.P, a.Spread, a.Atoms = raw.P, raw.Spread, raw.Atoms
					r.Answers[name] = a
				}
			}
		}
		if again, _ := written(t, d); !bytes.Equal(again, line) {
			t.Errorf("got  %swant %s", again, line)
		}
		compared++
	}
	if compared == 0 {
		t.Error("there was no line to compare")
	}
}

func FuzzParseDecision(f *testing.F) {
	line, _ := written(f, decision(f, "ls", 2))
	f.Add(line)
	for _, c := range upstreamExcerpts {
		f.Add([]byte(`{"argsExcerpt":` + canon.String(c.excerpt) + `}`))
	}
	questions := twoQuestions(f).Questions
	f.Fuzz(func(t *testing.T, line []byte) {
		d, err := decidelog.ParseDecision(line)
		if err != nil {
			return
		}
		if c, _, _ := d.Call(); !json.Valid([]byte(c.Input)) {
			t.Errorf("the arguments are %q", c.Input)
		}
		for _, r := range d.Rules {
			for _, q := range questions {
				if got := r.Answers[q.Name].Reading(q.Question); got.P < 0 || got.P > 1 ||
					got.Known && len(got.Mean) != len(q.Options) {
					t.Errorf("%s reads as %+v", q.Name, got)
				}
			}
		}
	})
}
