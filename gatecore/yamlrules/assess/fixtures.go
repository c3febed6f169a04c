package assess

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"

	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

const maxFixtureBytes = 4 << 20

type fixture struct {
	RuleID string `yaml:"rule_id"`
	Cases  []struct {
		Name              string           `yaml:"name"`
		Expect            string           `yaml:"expect"`
		ExpectEnforcement *bool            `yaml:"expect_enforcement"`
		Events            []map[string]any `yaml:"events"`
	} `yaml:"cases"`
}

// Fixtures runs the catalog's *_tests.yaml files, and counts the cases that pass.
func Fixtures(c *catalog.Catalog) (passed int, problems []*yamlfile.Problem) {
	for _, path := range c.Fixtures {
		data, err := os.ReadFile(path)
		if err != nil {
			problems = append(problems, &yamlfile.Problem{File: path, Cause: err.Error(), Next: "make it readable"})
			continue
		}
		var f fixture
		d := yamlfile.Read(path, bytes.NewReader(data), maxFixtureBytes, &f)
		r := c.Find(f.RuleID)
		d.Need(r != nil, "rule_id", "the id of a rule that loads")
		d.Need(len(f.Cases) > 0, "cases", "a list of cases, each with name, expect and events")
		if r != nil && r.Decision != nil {
			d.Fail("rule_id", "a fixture cannot say what a model answers", "try the rule with intutic decide test")
		}
		if d.Problem != nil {
			problems = append(problems, d.Problem)
			continue
		}
		for i := range f.Cases {
			f.run(d, i, r)
			if d.Problem == nil {
				passed++
			} else {
				problems, d.Problem = append(problems, d.Problem), nil
			}
		}
	}
	return passed, problems
}

func (f fixture) run(d *yamlfile.Doc, i int, r *catalog.Entry) {
	c, at := f.Cases[i], fmt.Sprint("cases.", i)
	d.Need(c.Expect == "match" || c.Expect == "no_match", at+".expect", "match or no_match")
	d.Need(len(c.Events) > 0, at+".events", "a list of events")
	var found []Match
	player := Player{Rules: []*catalog.Entry{r}}
	for k, fields := range c.Events {
		e := event.Event{
			SourceAgent: "claude-code",
			SourceType:  event.FromTranscript,
			Evidence:    event.Evidence{LocalPath: d.Path},
		}
		text, _ := json.Marshal(fields) // what JSON cannot hold fails just below
		dec := json.NewDecoder(bytes.NewReader(text))
		dec.DisallowUnknownFields()
		err := dec.Decode(&struct {
			*event.Event
			Schema string `json:"schema_version"`
		}{Event: &e})
		if err != nil {
			d.Fail(fmt.Sprint(at, ".events.", k), "this is not an event: "+err.Error(),
				"docs/decision-rules.md lists an event's fields")
		}
		matches, errs := player.Play(e, catalog.SubjectOf(e))
		found = append(found, matches...)
		if len(errs) > 0 {
			d.Fail(fmt.Sprint(at, ".events.", k), fmt.Sprintf("case %q: the rule fails on this event: %v",
				c.Name, errors.Unwrap(errs[0])), "guard the expression")
		}
	}
	if matched := len(found) > 0; matched != (c.Expect == "match") {
		d.Fail(at, fmt.Sprintf("case %q expects %s, and the rule has %d matches", c.Name, c.Expect, len(found)),
			"correct the rule or the case")
	}
	if blocks := slices.ContainsFunc(found, func(m Match) bool { return m.MayBlock }); c.ExpectEnforcement != nil &&
		blocks != *c.ExpectEnforcement {
		d.Fail(at, fmt.Sprintf("case %q has expect_enforcement: %t, and it is %t", c.Name, !blocks, blocks),
			"only a match on a static command can block")
	}
}
