package rule_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/engines"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/rule"
)

// whenCases gives each expression's canonical form, or its error.
var whenCases = map[string]string{
	"a OR b OR c AND d AND NOT e": "((a OR b) OR ((c AND d) AND (NOT e)))",
	"NOT(a OR b)":                 "(NOT (a OR b))",
	"NOT q!=x":                    "(NOT (NOT (q == x)))",
	"q IN(x)":                     "(q == x)",
	"q IN (x,y,and)":              "(((q == x) OR (q == y)) OR (q == and))",
	" ":                           "expected a question name, NOT or ( at column 2",
	"a and b":                     "expected AND, OR or the end at column 3",
	"q NOT IN (x)":                "expected AND, OR or the end at column 3",
	"(a":                          "expected ) at column 3",
	"q == OR":                     "expected an option at column 6",
	"q IN x":                      "expected ( at column 6",
	"q IN (x,)":                   "expected an option at column 9",
	"q = x":                       "unexpected character = at column 3",
	"AND 1a":                      "unknown word 1a at column 5",
	"a 😀 é":                       "unexpected character 😀 at column 3",
}

func TestWhenIsReadOrFaultedAtItsColumn(t *testing.T) {
	for source, want := range whenCases {
		e, err := rule.ParseWhen(source)
		if err != nil && err.Error() != want || err == nil && e.String() != want {
			t.Errorf("%q: got %v, want %s", source, map[bool]any{true: e, false: err}[err == nil], want)
		}
	}
}

func FuzzParseWhen(f *testing.F) {
	for source := range whenCases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		e, err := rule.ParseWhen(source)
		if err != nil {
			if !strings.Contains(err.Error(), " at column ") {
				t.Fatal(err)
			}
			return
		}
		if again, err := rule.ParseWhen(e.String()); err != nil || again.String() != e.String() {
			t.Fatalf("the canonical form %s does not read as itself: %v", e, err)
		}
	})
}

// formula is a random expression over a, b and c, with its meaning in two-valued logic.
type formula struct {
	text  string
	holds func(map[string]bool) bool
}

func drawFormula(t *rapid.T, depth int) formula {
	ops := []string{"a", "b", "c", "NOT", "AND", "OR", "AND", "OR"}
	if depth == 0 {
		ops = ops[:3]
	}
	switch op := rapid.SampledFrom(ops).Draw(t, "op"); op {
	case "NOT":
		x := drawFormula(t, depth-1)
		return formula{"NOT " + x.text, func(m map[string]bool) bool { return !x.holds(m) }}
	case "AND", "OR":
		x, y := drawFormula(t, depth-1), drawFormula(t, depth-1)
		return formula{"(" + x.text + " " + op + " " + y.text + ")", func(m map[string]bool) bool {
			return x.holds(m) && y.holds(m) || op == "OR" && (x.holds(m) || y.holds(m))
		}}
	default:
		return formula{op, func(m map[string]bool) bool { return m[op] }}
	}
}

func TestADefiniteValueHoldsHoweverTheUnknownsTurnOut(t *testing.T) {
	shared.Property(t, func(rt *rapid.T) {
		f := drawFormula(rt, 3)
		answers := map[string]engines.Answer{}
		var questions []string
		unknowns := 0
		for _, name := range []string{"a", "b", "c"} {
			if strings.Contains(f.text, name) {
				answers[name] = engines.Answer{P: rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(rt, name)}
				questions = append(questions, `"`+name+`":{"type":"yes_no","ask":"Is it so?"}`)
			}
			if answers[name].P == 0.5 {
				unknowns++
			}
		}
		r := mustParse(t, with(t, `{"questions":{`+strings.Join(questions, ",")+`},"when":"`+f.text+`"}`))
		value := r.Verdict(r.Value(r.Read(answers), r.Bands(), nil)).Value
		if value == rule.U && unknowns == 0 {
			rt.Fatalf("%s is unknown though every answer is known", f.text)
		}
		for guess := 0; guess < 8 && value != rule.U; guess++ {
			world := map[string]bool{}
			for i, name := range []string{"a", "b", "c"} {
				world[name] = answers[name].P == 1 || answers[name].P == 0.5 && guess>>i&1 == 1
			}
			if f.holds(world) != (value == rule.T) {
				rt.Fatalf("%s is %s, but not in %v", f.text, value, world)
			}
		}
	})
}
