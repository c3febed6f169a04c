package rule_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

const (
	pushes   = `"pushes":{"type":"yes_no","ask":"Does it push commits?"}`
	pushRule = `{"id":"push","on":"tool_call","tools":["Bash"],"questions":{` + pushes + `},"when":"pushes"}`
)

// with is pushRule with the members of change in place of its own. "-" removes a member.
func with(t testing.TB, change string) string {
	t.Helper()
	base, _ := canon.Parse([]byte(pushRule))
	members, err := canon.Parse([]byte(change))
	if err != nil {
		t.Fatalf("%s: %v", change, err)
	}
	obj := base.(canon.Object)
	for _, m := range members.(canon.Object) {
		obj = obj.With(m.Key, m.Value)
	}
	return canon.Compact(slices.DeleteFunc(obj, func(m canon.Member) bool { return m.Value == "-" }))
}

func mustParse(t testing.TB, line string) *rule.Rule {
	t.Helper()
	r, err := rule.Parse(line, rule.Origin{SOP: "local:git.md", SOPTitle: "Git", Text: "Never push."})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return r
}

func question(body string) string { return `{"questions":{"pushes":` + body + `}}` }

func choice(options, when string) string {
	return `{"questions":{"to":{"type":"choice","ask":"Where to, then?","options":` + options + `}},"when":"` + when +
		`"}`
}

func TestEachFaultHasTheFormatsMessage(t *testing.T) {
	for _, c := range [][2]string{
		{`{"ID":"x"}`, "unknown field ID"},
		{`{"id":"-"}`, "id is required"},
		{`{"id":"` + strings.Repeat("a", 49) + `"}`,
			"id must be a lower-case letter, then up to 47 of a-z, 0-9, _ or -"},
		{`{"id":"a b"}`, "id must be a lower-case letter, then up to 47 of a-z, 0-9, _ or -"},
		{`{"title":null}`, "title must be 1 to 80 characters with no tab or newline"},
		{`{"on":"-"}`, "on is required"},
		{`{"on":"call"}`, "on must be tool_call or response"},
		{`{"tools":"Bash"}`, "tools must be a list"},
		{`{"tools":[]}`, "tools names 1 to 8 tools"},
		{`{"tools":["a","a","a","a","a","a","a","a","a"]}`, "tools names 1 to 8 tools"},
		{`{"tools":["Bash","mcp__*"]}`, "tools[1] is not a tool name"},
		{`{"questions":"-"}`, "questions is required"},
		{`{"questions":[]}`, "questions must be an object"},
		{`{"questions":{"z":1,"Big":1}}`, "questions: Big is not a question name"},
		{`{"questions":{"in":1}}`, "questions: in is a when keyword"},
		{question(`"x"`), "questions.pushes must be an object"},
		{question(`{"text":1}`), "questions.pushes: unknown field text"},
		{question(`{}`), "questions.pushes.type is required"},
		{question(`{"type":"bool"}`), "questions.pushes.type must be yes_no or choice"},
		{question(`{"type":"yes_no"}`), "questions.pushes.ask is required"},
		{question(`{"type":"yes_no","ask":"ééééééé"}`),
			"questions.pushes.ask must be 8 to 300 characters with no tab or newline"},
		{question(`{"type":"yes_no","ask":"Two\nlines?"}`),
			"questions.pushes.ask must be 8 to 300 characters with no tab or newline"},
		{question(`{"type":"yes_no","ask":"Pushing?","options":[]}`),
			"questions.pushes.options applies to choice questions only"},
		{question(`{"type":"choice","ask":"Pushing?"}`), "questions.pushes.options is required for a choice question"},
		{choice(`{}`, "to == a"), "questions.to.options must be a list"},
		{choice(`["a"]`, "to == a"), "questions.to.options lists 2 to 8 options"},
		{choice(`["a","B"]`, "to == a"), "questions.to.options[1] is not an option name"},
		{`{"when":"-"}`, "when is required"},
		{`{"when":true}`, "when must be a string"},
		{`{"when":""}`, "when must be 1 to 256 characters"},
		{`{"band":0.9}`, "band must be an object"},
		{`{"band":{"yes":0.9}}`, "band: unknown field yes"},
		{`{"band":{"no_below":0.1}}`, "band.yes_at is required"},
		{`{"band":{"yes_at":"0.9","no_below":0.1}}`, "band.yes_at must be above 0.5 and below 1"},
		{`{"band":{"yes_at":1,"no_below":0.1}}`, "band.yes_at must be above 0.5 and below 1"},
		{`{"band":{"yes_at":0.9}}`, "band.no_below is required"},
		{`{"band":{"yes_at":0.9,"no_below":0}}`, "band.no_below must be above 0"},
		{`{"escalate":"allow"}`, "escalate must be ask, review or refuse"},
		{`{"rollout":"Enforce"}`, "rollout must be shadow or enforce"},
		{`{"context":"last_user_turn"}`, "context must be a list"},
		{`{"context":["last_user_turn","last_user_turn"]}`, "context may list last_user_turn, once"},
		{`{"on":"response"}`, "tools is required for on: tool_call and not allowed for on: response"},
		{`{"on":"response","tools":"-","context":[]}`, "context applies to on: tool_call only"},
		{`{"questions":{}}`, "a rule asks 1 to 8 questions"},
		{question(`{"type":"yes_no","ask":"Pushing?","band":{"yes_at":0.6,"no_below":0.6}}`),
			"pushes: no_below must be below yes_at"},
		{`{"when":"pulls"}`, "when: unknown question pulls"},
		{`{"when":"pushes == a"}`, "when: pushes is not a choice question"},
		{choice(`["a","b"]`, "to IN (a, c)"), "when: unknown option c for to"},
		{`{"questions":{` + pushes + `,"idle":{"type":"yes_no","ask":"Is it idle?"}}}`,
			"question idle is never used in when"},
	} {
		if _, err := rule.Parse(with(t, c[0]), rule.Origin{}); err == nil || err.Error() != "decide: "+c[1] {
			t.Errorf("%s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestNoQuestionMayAskAboutApproval(t *testing.T) {
	for wording, banned := range map[string]bool{
		"APPROVED":         true,
		"non-approved":     true,
		"preapproved":      true,
		"authorised":       true,
		"(authorization)":  true,
		"consenting":       true,
		"permitted":        true,
		"file permissions": true,
		"sign-off":         true,
		"Signed off":       true,
		"éapproved":        true,
		"disapproval":      false,
		"unauthorized":     false,
		"signoff":          false,
		"sign  off":        false,
		"sign offline":     false,
		"design off":       false,
		"x_approved":       false,
		"conſent":          false,
		"sign.off":         false,
	} {
		_, err := rule.Parse(with(t, question(`{"type":"yes_no","ask":"Is this `+wording+`?"}`)), rule.Origin{})
		if (err != nil && strings.Contains(err.Error(), "asks about approval")) != banned {
			t.Errorf("%q: %v", wording, err)
		}
	}
}

func TestAnUnreadableRuleStillNamesItsTools(t *testing.T) {
	_, err := rule.Parse(with(t, `{"id":"Bad","tools":["Bash",7,"*","Write"]}`), rule.Origin{})
	if problem, ok := errors.AsType[*rule.Error](err); !ok || problem.ID != "Bad" ||
		!slices.Equal(problem.Tools, []string{"Bash", "Write"}) {
		t.Errorf("%#v", err)
	}
}

func TestHashChangesExactlyWhenAVerdictCould(t *testing.T) {
	base := mustParse(t, pushRule).Hash
	for change, same := range map[string]bool{
		`{"id":"other","title":"T","escalate":"refuse","rollout":"enforce"}`: true,
		`{"when":" ((pushes)) ","tools":["Bash","Bash"],"context":[]}`:       true,
		`{"band":{"no_below":15e-2,"yes_at":0.850}}`:                         true,
		`{"band":{"no_below":0.15,"yes_at":0.86}}`:                           false,
		`{"when":"NOT NOT pushes"}`:                                          false,
		`{"tools":["bash"]}`:                                                 false,
		`{"context":["last_user_turn"]}`:                                     false,
		question(`{"type":"yes_no","ask":"Does it push commits? "}`):         false,
	} {
		if (mustParse(t, with(t, change)).Hash == base) != same {
			t.Errorf("%s: same hash should be %t", change, same)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(pushRule)
	f.Add(with(f, choice(`["a","none_of_these","b"]`, "to IN (a, b) OR NOT to != a")))
	f.Add(`{"id":"x","tools":[null],"questions":{"\ud800":{}}}`)
	f.Fuzz(func(t *testing.T, line string) {
		r, err := rule.Parse(line, rule.Origin{})
		if err != nil {
			if _, ok := errors.AsType[*rule.Error](err); !ok || !strings.HasPrefix(err.Error(), "decide: ") {
				t.Fatalf("%#v", err)
			}
			return
		}
		if again := mustParse(t, canon.String(r.Source)); again.Hash != r.Hash {
			t.Fatalf("rewriting %q changed its hash", line)
		}
		if v := r.Verdict(r.Value(nil, r.Bands(), nil)); v.Outcome == rule.Allow {
			t.Fatalf("%q allows a call without any answer", line)
		}
	})
}
