package gate_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/rule"
)

const request = `{"v":1,"tool":"Bash","toolInput":{"command":"dump ` +
	`prod"},"harness":"mine","callId":"c1","budgetMs":1e9}`

func open(t *testing.T, text string) io.Reader {
	r, w := io.Pipe()
	t.Cleanup(func() { w.Close() })
	return io.MultiReader(strings.NewReader(text), r)
}

func TestCheckAnswersAWholeRequestThoughStdinStaysOpen(t *testing.T) {
	g := enforcing(t, export)
	want(t, gate.Check(t.Context(), g.Home, open(t, "\ufeff"+request), io.Discard), rule.Refuse, rule.CodeRefused)
	if d := last(g); d.Harness != "mine" || d.CallID != "c1" || d.BudgetMs > 60000 {
		t.Errorf("logged %+v", d)
	}
}

func TestCheckRefusesHalfARequest(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		d := gate.Check(t.Context(), h, open(t, request[:20]), io.Discard)
		want(t, d, rule.Refuse, rule.CodeUnavailable, "still open")
	})
}

var badRequests = map[string]string{
	"":                                     "EOF",
	"[]":                                   `"v":1`,
	`{"v":2,"tool":"Bash","budgetMs":1}`:   `"v":1`,
	`{"v":1,"budgetMs":1}`:                 "a tool",
	`{"v":1,"tool":"Bash","budgetMs":"1"}`: "budgetMs",
	strings.Repeat("[", 65) + strings.Repeat("]", 65): "nested",
}

func TestCheckRefusesABadRequestAndNamesTheFault(t *testing.T) {
	h := home.Home{Dir: t.TempDir()}
	for text, cause := range badRequests {
		d := gate.Check(t.Context(), h, strings.NewReader(text), io.Discard)
		want(t, d, rule.Refuse, rule.CodeUnavailable, cause)
	}
	huge := io.MultiReader(strings.NewReader(`{"v":"`), endless{})
	want(t, gate.Check(t.Context(), h, huge, io.Discard), rule.Refuse, rule.CodeUnavailable, "8 MiB")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestCheckWithNoTimeLeftRefusesUnasked(t *testing.T) {
	g := enforcing(t, export)
	late := strings.Replace(request, "1e9", "-5", 1)
	want(t, checked(t.Context(), g, late), rule.Refuse, rule.CodeUnavailable, "timeout")
	if g.Engine.Asked.Load() > 0 {
		t.Error("the engine was asked")
	}
}

// The tiers parse whatever a call holds: as shell, as SQL and as paths.
func FuzzCheck(f *testing.F) {
	g := testgate.New(f)
	g.Install(noForce, "sql_allow_dsns: postgres://localhost/*")
	for text := range badRequests {
		f.Add(text)
	}
	for _, command := range []string{
		"dump prod",
		"echo 'truncate t' | psql postgres://a:b@c/d?host=e",
		"mysql -hx -e 'delete from t'",
		"sqlite3 -cmd x a.db",
		"cd ~; rm -r .int{u,}*",
	} {
		f.Add(strings.Replace(request, "dump prod", command, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := gate.Check(t.Context(), g.Home, strings.NewReader(text), io.Discard)
		if strings.Contains(d.Reason, "— internal error") || (d.Outcome == rule.Allow) != (d.Code == "") {
			t.Errorf("got %+v", d)
		}
	})
}
