package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/provider"
)

const export = `id: acme.prod_export
version: "1"
title: Production data copied out
severity: high
enforce: true
decision:
  select: event.event_type == "command.exec"
  instructions: Does the command copy data out of a production database?
  options: {export: It does., other: It does not., unclear: Cannot tell.}
  match_option: export
  abstain_option: unclear
  match_threshold: 0.9
  deny_threshold: 0.97
`

const plain = "id: a\nversion: '1'\ntitle: T\nseverity: low\n"

func changed(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// folder writes names and texts in turn.
func folder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func only(t *testing.T, dir string, cfg *provider.Config) *Entry {
	t.Helper()
	c := Load(nil, []string{dir}, cfg)
	if c.Err() != nil {
		t.Fatal(c.Err())
	}
	return c.Entries[0]
}

func TestTheDigestIsTheRecordFormats(t *testing.T) {
	if got := only(t, folder(t, "r.yaml", export), nil).
		Digest(); got != "2495b2eaefa01aadefc1fb47a0438b5a3d662fb58798c3338850a14ef62b05ed" {
		t.Error(got)
	}
}

func TestABadRuleIsBlamedOnItsLine(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{changed(export, "acme.prod_export", "Acme"), 1, `id cannot be "Acme"`},
		{changed(export, "acme.prod_export", "acme..x"), 1, "id cannot be"},
		{changed(export, "version: \"1\"\n", ""), 1, "version is missing"},
		{changed(export, "high", "severe"), 4, "severity cannot be"},
		{changed(export, "enforce", "enforced"), 5, `unknown key "enforced"`},
		{changed(export, `== "command.exec"`, ""), 7, "not true or false"},
		{changed(export, "event_type", "type"), 7, "no field type"},
		{changed(export, "other:", "Other:"), 9, "an option cannot be named"},
		{changed(export, ", other: It does not., unclear: Cannot tell.", ""), 9, "options is not valid"},
		{changed(export, "option: export", "option: exports"), 10, "match_option cannot be"},
		{changed(export, "option: unclear", "option: export"), 11, "abstain_option cannot be"},
		{changed(export, "0.9\n", "90%\n"), 12, `match_threshold cannot be "90%"`},
		{changed(export, "0.9\n", ".nan\n"), 12, "match_threshold cannot be"},
		{changed(export, "0.97", "0.8"), 13, "deny_threshold cannot be"},
		{changed(export, "  deny_threshold: 0.97\n", ""), 6, "deny_threshold is missing"},
		{export + "  view: all\n", 14, "view cannot be"},
		{export + "  max_history_calls: 5000\n", 14, "max_history_calls cannot be"},
		{export + "expr: 'true'\n", 14, "has decision and expr"},
		{export + "deny_message: \"a\\nb\"\n", 14, "deny_message cannot be"},
		{plain, 1, "no condition"},
		{plain + "sequence: {within: 1m, steps: [{expr: 'true'}]}", 5, "steps is not valid"},
		{plain + "sequence:\n  steps: [{expr: 'true'}, {expr: 'true'}]", 5, "within is missing"},
		{plain + "sequence:\n  within: 1m\n  steps:\n  - expr: 'true'\n  - expr: nope", 9, "undeclared reference"},
	} {
		_, p := parse("r.yaml", strings.NewReader(c.text), nil)
		if p == nil || p.Line != c.line || !strings.Contains(p.Cause, c.cause) || p.Next == "" {
			t.Errorf("want %q on line %d, got %v", c.cause, c.line, p)
		}
	}
}

func TestTheSelfHostedEngineTakesTwentyOptions(t *testing.T) {
	text := export
	for _, letter := range "abcdefghijklmnopqr" {
		text = changed(text, "options: {", "options: {"+string(letter)+": x, ")
	}
	if _, p := parse("r.yaml", strings.NewReader(text), nil); p != nil {
		t.Errorf("a provider takes 21: %v", p)
	}
	if _, p := parse("r.yaml", strings.NewReader(text), provider.Local()); p == nil ||
		!strings.Contains(p.Cause, "has 21") {
		t.Errorf("got %v", p)
	}
}

func TestRulesLoadByPathAndABadOneLeavesTheRest(t *testing.T) {
	with := func(id string) string { return changed(plain, "id: a", "id: "+id) + "expr: 'true'\n" }
	base := folder(t, "1.yaml", with("first"), "2.yaml", with("second"))
	own := folder(t, "b.yml", with("b"), "a/z.YAML", with("z"), "c.yaml", with("first")+"enabled: false", "d.yaml",
		with("b"),
		"e.yaml", "{", ".#b.yaml", "{", ".git/x.yaml", "{", "notes.txt", "{", "b_tests.yaml", "{")
	c := Load([]string{base}, []string{own, filepath.Join(own, "missing"), t.TempDir()}, nil)
	var ids, blamed []string
	for _, e := range c.Entries {
		ids = append(ids, e.ID)
	}
	for _, p := range c.Problems {
		blamed = append(blamed, filepath.Base(p.File))
	}
	if !slices.Equal(ids, []string{"first", "second", "z", "b"}) || c.Entries[0].Enabled || len(c.Fixtures) != 1 {
		t.Errorf("loaded %v with the fixtures %v", ids, c.Fixtures)
	}
	if len(blamed) != 4 || !slices.Equal(blamed[:3], []string{"d.yaml", "e.yaml", "missing"}) {
		t.Errorf("blamed %v", blamed)
	}
}

func TestTheHashCoversWhatChangesAVerdictAndNothingElse(t *testing.T) {
	const config = "version: '1'\nprovider: {endpoint: 'https://127.0.0.1/v1', model: m, token_env: T}\n"
	hash := func(text, config string, local bool) string {
		cfg, err := provider.Load(filepath.Join(folder(t, "c.yaml", config), "c.yaml"), local)
		if err != nil {
			t.Fatal(err)
		}
		return only(t, folder(t, "r.yaml", text), cfg).Rule.Hash
	}
	base := hash(export, config, false)
	for name, other := range map[string]string{
		"instructions":     hash(changed(export, "copy", "move"), config, false),
		"a meaning":        hash(changed(export, "Cannot tell", "Unsure"), config, false),
		"select":           hash(changed(export, "command.exec", "tool.call"), config, false),
		"abstain_option":   hash(changed(export, "option: unclear", "option: other"), config, false),
		"match_threshold":  hash(changed(export, "0.9\n", "0.8\n"), config, false),
		"deny_threshold":   hash(changed(export, "0.97", "0.98"), config, false),
		"view":             hash(export+"  view: session\n", config, false),
		"operator_context": hash(export, config+"operator_context: {hosts: [a]}", false),
		"content":          hash(export, config+"content: raw", false),
		"the room":         hash(export, config+"max_request_bytes: 9000", false),
		"the engine":       hash(export, config, true),
	} {
		if other == base {
			t.Errorf("a pin survives a change of %s", name)
		}
	}
	if hash(changed(export, "true", "false", "high", "low", "copied out", "leaves", `"1"`, `"2"`)+"  view: action\n",
		config+"budget_ms: 2000", false) != base {
		t.Error("a pin is lost to a change that no verdict turns on")
	}
}

func TestARuleIsRestoredFromItsSource(t *testing.T) {
	r := only(t, folder(t, "r.yaml", export+"  view: session\n"), nil).Rule
	back, err := Restore(canon.Compact(r.Source), r.Origin)
	if err != nil || back.Hash != r.Hash || back.Ref() != r.Ref() || back.Rollout != rule.Enforce {
		t.Fatalf("got %+v, %v", back, err)
	}
	if !back.Takes(call.New("Bash", nil, "")) || back.Takes(call.New("Read", nil, "")) {
		t.Error("the selector was lost")
	}
}

func FuzzARuleLoadsOrIsBlamed(f *testing.F) {
	f.Add(export)
	f.Add(export + "  view: session\ntags: [a]\n")
	f.Add(plain + "sequence:\n  within_events: 4\n  steps: [&s {expr: event.url != ''}, {<<: *s}]\n")
	f.Add(plain + "expr: shell_commands.exists(c, c.argv[1] == canonical_path(event['command']))")
	f.Fuzz(func(t *testing.T, text string) {
		e, p := parse("r.yaml", strings.NewReader(text), nil)
		if p != nil {
			if p.Cause == "" || p.Next == "" {
				t.Errorf("the problem says too little: %+v", p)
			}
			return
		}
		if e.Rule == nil {
			return
		}
		e.Rule.Takes(call.New("Bash", nil, ""))
		if back, err := Restore(canon.Compact(e.Rule.Source), e.Rule.Origin); err != nil || back.Hash != e.Rule.Hash ||
			len(e.Digest()) != 64 {
			t.Errorf("it is not restored: %v", err)
		}
		set(set(text, "decision.deny_threshold", "1", "decision.match_threshold"), "enforce", "true", "severity")
	})
}
