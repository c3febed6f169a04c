package evalrun_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/rule"
)

const yamlRule = `id: acme.export # ours
version: "1"
title: Export
severity: high
decision:
  select: event.event_type == "command.exec"
  instructions: Does it export?
  options: {export: It does., other: It does not., unclear: Cannot tell.}
  match_option: export
  abstain_option: unclear
  match_threshold: 0.9
`

func TestAYAMLRuleOpensBesideTheOthersAndIsEditedInPlace(t *testing.T) {
	g := testgate.New(t)
	g.Install(testgate.Rule("export", rule.Shadow))
	dir := filepath.Join(g.Root, ".intutic", "rules")
	g.Must(os.Mkdir(dir, 0o700))
	g.Must(os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(yamlRule), 0o600))
	g.Must(os.WriteFile(filepath.Join(dir, "bad.yaml"), []byte("id: bad\nnope: 1"), 0o600))
	p, err := evalrun.OpenProject(g.Home, g.Root, "")
	g.Must(err)
	defer p.Close()
	benches, problems, err := p.OpenAll()
	if err != nil || len(benches) != 2 || len(problems) != 1 ||
		!strings.HasPrefix(problems[0].String(), ".intutic/rules/bad.yaml:2: ") {
		t.Fatalf("%d rules, with %v: %v", len(benches), problems, err)
	}

	edit, err := benches[1].Source.SetBands([]rule.Band{{NoBelow: 0.6, YesAt: 0.8}})
	g.Must(err)
	banded, _, err := p.Apply(benches[1].Rule, edit)
	g.Must(err)
	edit, err = banded.Source.SetRollout(rule.Enforce)
	g.Must(err)
	enforced, note, err := p.Apply(banded.Rule, edit)
	g.Must(err)
	want := strings.NewReplacer("0.9\n", "0.6\n  deny_threshold: 0.8\n", "high\n", "high\nenforce: true\n").
		Replace(yamlRule)
	if got, _ := os.ReadFile(edit.Path); string(got) != want {
		t.Errorf("the file is now:\n%s", got)
	}
	if versions, _ := enforced.Book.Versions(); len(versions) != 2 ||
		enforced.Book.Lineage != benches[1].Book.Lineage || enforced.Rule.Hash != banded.Rule.Hash {
		t.Errorf("%d versions, in lineage %d", len(versions), enforced.Book.Lineage)
	}
	if status := enforced.Source.Status(testgate.Digest); status.Enforces || status.Why != snapshot.WhyNotInstalled ||
		!strings.Contains(note, "--decision-engine local --enforce") {
		t.Errorf("with no hook it says %+v, and %q", status, note)
	}
}
