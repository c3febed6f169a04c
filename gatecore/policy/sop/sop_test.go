package sop_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/rule"
)

var export = testgate.Rule("export", rule.Shadow)

func fenced(front ...string) string { return "---\n" + strings.Join(front, "\n") + "\n---\n# Data\n" }

func TestASOPGivesItsRulesATitleAndAText(t *testing.T) {
	for body, want := range map[string][2]string{
		"intro\n#  Data \t safety\r\n# Second\n": {"Data safety", "intro\n#  Data \t safety\r\n# Second"},
		"## Lower":                               {"Local SOP: ops/a.md", "## Lower"},
		"# " + strings.Repeat("é", 3000):         {strings.Repeat("é", 80), "# " + strings.Repeat("é", 2047)},
	} {
		e := sop.Parse("ops/a.md", "\n\n---\n  "+export+"\n---\n"+body).Entries[0]
		if r := e.Rule; [2]string{r.SOPTitle, r.Text} != want || r.Ref() != "local:ops:a.md#export" ||
			e.Place() != ".intutic/sops/ops/a.md:4" {
			t.Errorf("%.20q: got %+v at %s", body, r.Origin, e.Place())
		}
	}
}

func TestARepeatedIDDoesNotReadAndKeepsItsTools(t *testing.T) {
	entries := sop.Parse("a.md", fenced(export, export)).Entries
	if p := entries[1].Problem; entries[0].Rule == nil || p == nil || !strings.Contains(p.Message, "used twice") ||
		p.Tools[0] != "Bash" {
		t.Errorf("got %+v", entries)
	}
}

func TestTheDeterministicKeysAreRead(t *testing.T) {
	got := sop.Parse("a.md", fenced(`deny_tools: ["Task", 'WebFetch']`, "  deny_tools: Skill,", "sql_guard: advise",
		"sql_allow_dsns: sqlite:*, mysql://dev/*",
		`hook_rule: {"id":"h","tools":["Bash"],"argContains":["a"],"argNotContains":["b"],"reason":"No"}`)).Tiers
	want := sop.Tiers{
		DenyTools: []string{"Task", "WebFetch", "Skill"},
		SQLGuard:  sop.Warn,
		SQLAllow:  []string{"sqlite:*", "mysql://dev/*"},
		HookRules: []sop.HookRule{
			{
				Line:        6,
				ID:          "h",
				Reason:      "No",
				Tools:       []string{"Bash"},
				Contains:    []string{"a"},
				NotContains: []string{"b"},
			},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnSQLGuardInDoubtRefuses(t *testing.T) {
	for _, front := range []string{
		"sql_guard: off",
		"sql_guard:",
		"sql_allow_dsns: sqlite:*",
		"sql_guard: warn\nsql_guard: refuse",
		"sql_guard: refuse\nsql_guard: warn",
	} {
		if got := sop.Parse("a.md", fenced(front)).Tiers.SQLGuard; got != sop.Refuse {
			t.Errorf("%q means %q", front, got)
		}
	}
}

func TestABadHookRuleNamesItsFault(t *testing.T) {
	for text, fault := range map[string]string{
		"{":                     "not JSON",
		"[]":                    "JSON object",
		`{"tools":["Bash"]}`:    "id is required",
		`{"id":"x","tools":[]}`: "tools must name",
		`{"id":1}`:              "id must be a string",
		`{"id":"x","tools":["Bash"],"argContains":[""]}`: "argContains must",
		`{"tool":"Bash"}`: "unknown field tool",
	} {
		if err := sop.Parse("a.md", fenced("hook_rule: "+text)).Tiers.HookRules[0].Problem; err == nil ||
			!strings.Contains(err.Error(), fault) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fenced(export, "decide: {", "deny_tools: A, B", `hook_rule: {"id":"h","tools":["Bash"]}`, "sql_guard: warn",
		"mode: shadow"))
	f.Add("\ufeff ---" + export + "\r\n---")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "\ufffd")
		file, lines := sop.Parse("a.md", text), strings.Split(text, "\n")
		if len(file.Text) > sop.MaxTextBytes || !utf8.ValidString(file.Text) ||
			strings.ContainsAny(file.SOPTitle, "\t\r\n") {
			t.Errorf("got %+v", file.Origin)
		}
		for _, e := range file.Entries {
			if (e.Rule == nil) == (e.Problem == nil) || !strings.Contains(lines[e.Line-1], "decide:") {
				t.Errorf("got %+v", e)
			}
		}
	})
}
