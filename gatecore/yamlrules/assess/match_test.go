package assess

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"
)

func load(t *testing.T, condition, fixture string) *catalog.Catalog {
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "r.yaml"), []byte("id: r\nversion: '1'\ntitle: T\nseverity: low\n"+condition),
		0o600)
	os.WriteFile(filepath.Join(dir, "r_tests.yaml"), []byte(fixture), 0o600)
	c := catalog.Load(nil, []string{dir}, nil)
	if c.Err() != nil {
		t.Fatal(c.Err())
	}
	return c
}

func TestASequenceTakesTheEarliestChainInItsWindow(t *testing.T) {
	const steps = `steps: [{expr: event.command == "a"}, {expr: event.command == "b"}, {expr: event.command == "c"}]`
	// Each letter is an event, a minute after the last. Capitals are of another session.
	for _, c := range [][3]string{
		{"within: 1h", "aabbc", "024"},
		{"within: 1h", "bac", ""},
		{"within: 1h", "aBc", ""},
		{"within: 3m", "aabxc", "124"},
		{"within: 3m", "abxxc", ""},
		{"within_events: 4", "abxc", "013"},
		{"within_events: 4", "abxxc", ""},
		{"within: 1h, max_matches: 2", "abccc", "012 013 014(no finding)"},
	} {
		player := Player{Rules: load(t, "sequence: {"+c[0]+", "+steps+"}", "").Enabled()}
		var chains []string
		for i, letter := range c[1] {
			e := event.Event{
				ID:        fmt.Sprint(i),
				Command:   strings.ToLower(string(letter)),
				SessionID: fmt.Sprint(letter < 'a'),
				Timestamp: fmt.Sprintf("2026-01-01T00:%02d:00Z", i),
			}
			matches, _ := player.Play(e, catalog.SubjectOf(e))
			for _, m := range matches {
				chains = append(chains,
					m.Earlier[0].ID+m.Earlier[1].ID+e.ID+map[bool]string{true: "(no finding)"}[m.Repeat])
			}
		}
		if got := strings.Join(chains, " "); got != c[2] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestAConditionThatFailsIsNoMatchAndIsReported(t *testing.T) {
	rules := load(t, "expr: event.exit_code > 0", "").Enabled()
	found, warnings, err := Stream(rules, "f", strings.NewReader(`{"event_type":"command.exec"}

{"record_type":"finding"}
{"event_type":"command.result","exit_code":1}`))
	if err != nil || len(found) != 1 || found[0].Event.ID != "line-4" || len(warnings) != 1 {
		t.Errorf("got %v, %v, %v", found, warnings, err)
	}
}

func TestAFailingFixtureIsBlamedOnItsCase(t *testing.T) {
	passed, problems := Fixtures(load(t, `expr: shell_commands.exists(c, c.name == "rm")`, `rule_id: r
cases:
- {name: right, expect: match, events: [{command: rm x}]}
- {name: wrong, expect: match, events: [{command: ls}]}
- {name: dynamic, expect: match, expect_enforcement: true, events: [{command: rm $X}]}
- {name: misspelt, expect: no_match, events: [{comand: rm x}]}
`))
	if passed != 1 || len(problems) != 3 {
		t.Fatalf("%d passed, with %v", passed, problems)
	}
	for i, p := range problems {
		if p.Line != i+4 {
			t.Errorf("want line %d: %v", i+4, p)
		}
	}
}
