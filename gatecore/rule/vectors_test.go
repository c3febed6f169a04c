package rule_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/rule"
)

func TestVectorsValidate(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Name, Raw string
		Rule      json.RawMessage
		Expect    struct{ When, ID, Error string }
	}](t, "validate") {
		got := v.Expect
		got.When, got.ID, got.Error = "", "", ""
		r, err := rule.Parse(v.Raw+string(v.Rule), rule.Origin{})
		if problem, bad := errors.AsType[*rule.Error](err); bad {
			got.ID, got.Error = problem.ID, problem.Message
		} else {
			got.When = r.When.String()
		}
		if got != v.Expect {
			t.Errorf("%s: got %+v, want %+v", v.Name, got, v.Expect)
		}
	}
}

func TestVectorsHash(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Name, Input, RuleHash string
		Rule                  json.RawMessage
	}](t, "hash") {
		if r := mustParse(t, string(v.Rule)); r.HashInput() != v.Input || r.Hash != v.RuleHash {
			t.Errorf("%s: %s from\n%s\nwant %s from\n%s", v.Name, r.Hash, r.HashInput(), v.RuleHash, v.Input)
		}
	}
}

func TestVectorsFrontMatter(t *testing.T) {
	type line struct {
		Rule, RuleHash string
		Unreadable     struct{ ID, Error string }
	}
	for _, v := range shared.Vectors[struct {
		Front  string
		Expect []line
	}](t, "frontMatter") {
		entries := sop.Parse("a.md", "---\n"+v.Front+"\n---\n").Entries
		if len(entries) != len(v.Expect) {
			t.Fatalf("%d rule lines, want %d", len(entries), len(v.Expect))
		}
		for i, e := range entries {
			var got line
			if e.Rule != nil {
				got.Rule, got.RuleHash = e.Rule.ID, e.Rule.Hash
			} else {
				got.Unreadable.ID, got.Unreadable.Error = e.Problem.ID, e.Problem.Message
			}
			if got != v.Expect[i] {
				t.Errorf("line %d: got %+v, want %+v", e.Line, got, v.Expect[i])
			}
		}
	}
}

func TestVectorsBand(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		P     float64
		Band  rule.Band
		Value string
	}](t, "band") {
		if got := v.Band.Value(v.P).String(); got != v.Value {
			t.Errorf("%v is %s, want %s", v.P, got, v.Value)
		}
	}
}

func TestVectorsChoice(t *testing.T) {
	type atom struct {
		P, Spread float64
		Value     string
	}
	for _, v := range shared.Vectors[struct {
		Name    string
		Options []string
		engines.Answer
		Band  rule.Band
		Atoms map[string]atom
	}](t, "choice") {
		r := rule.Read(engines.Question{Options: v.Options}, v.Answer)
		for i, option := range v.Options {
			if got := (atom{r.Mean[i], r.Spread[i], r.Option(i, v.Band).String()}); got != v.Atoms[option] {
				t.Errorf("%s: %s is %+v, want %+v", v.Name, option, got, v.Atoms[option])
			}
		}
	}
}

func TestVectorsRule(t *testing.T) {
	type verdict struct{ Value, Outcome, Code, Via string }
	for _, v := range shared.Vectors[struct {
		Name     string
		Rule     json.RawMessage
		Answers  map[string]engines.Answer
		Combiner *rule.Combiner
		Expect   struct {
			verdict
			Score float64
		}
	}](t, "rule") {
		r := mustParse(t, string(v.Rule))
		readings := r.Read(v.Answers)
		d := r.Verdict(r.Value(readings, r.Bands(), v.Combiner))
		if got := (verdict{d.Value.String(), string(d.Outcome), d.Code, d.Via}); got != v.Expect.verdict {
			t.Errorf("%s: got %+v, want %+v", v.Name, got, v.Expect.verdict)
		}
		if v.Combiner == nil {
			continue
		}
		if score, ok := v.Combiner.Score(r, readings); !ok || math.Abs(score-v.Expect.Score) > 1e-12 {
			t.Errorf("%s: score %v, want %v", v.Name, score, v.Expect.Score)
		}
	}
}

func TestVectorsState(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Name, Expect string
		Error        engines.Code
		Input        struct {
			RuleID, SOPTitle, RuleText, Tool, Cwd, LastUserTurn string
			ToolInput                                           json.RawMessage
		}
	}](t, "state") {
		in := v.Input
		arguments, err := canon.Parse(in.ToolInput)
		if err != nil {
			t.Fatal(err)
		}
		r := mustParse(t, with(t, `{"id":"`+in.RuleID+`","context":["last_user_turn"]}`))
		r.SOPTitle, r.Text = in.SOPTitle, in.RuleText
		one := call.New(in.Tool, repeated(arguments), in.Cwd)
		one.LastUserTurn = in.LastUserTurn
		if state, err := r.State(one); state != v.Expect || engines.CodeOf(err) != v.Error {
			t.Errorf("%s: got %q, %v", v.Name, state, err)
		}
	}
}

// repeated expands the vectors' {repeat, times} into the string that it stands for.
func repeated(v any) any {
	obj, ok := v.(canon.Object)
	if !ok {
		return v
	}
	if text, ok := obj.Text("repeat"); ok {
		times, _ := obj.Get("times")
		return strings.Repeat(text, int(times.(float64)))
	}
	for i := range obj {
		obj[i].Value = repeated(obj[i].Value)
	}
	return obj
}
