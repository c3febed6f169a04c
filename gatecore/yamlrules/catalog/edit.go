package catalog

import (
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

// SetBands writes a decision: rule's thresholds.
func (e *Entry) SetBands(bands []rule.Band) (rule.Edit, error) {
	want, decision := e.Spec, *e.Decision
	want.Decision, decision.MatchThreshold = &decision, bands[0].NoBelow
	if bands[0].YesAt != e.Rule.Band.YesAt {
		decision.DenyThreshold = bands[0].YesAt
	}
	return e.edit(want)
}

// SetRollout writes a decision: rule's enforce, with the deny_threshold that it was measured at if
// it had none. The hash, and so the pins, stay.
func (e *Entry) SetRollout(rollout string) (rule.Edit, error) {
	want, decision := e.Spec, *e.Decision
	want.Decision, want.Enforce = &decision, rollout == rule.Enforce
	if want.Enforce {
		decision.DenyThreshold = e.Rule.Band.YesAt
	}
	return e.edit(want)
}

// edit changes single values in the text, since writing YAML anew would lose its layout and comments.
func (e *Entry) edit(want Spec) (rule.Edit, error) {
	data, err := os.ReadFile(e.Path)
	if err != nil {
		return rule.Edit{}, err
	}
	if !utf8.Valid(data) {
		return rule.Edit{}, advice.Errorf("%s is not UTF-8", e.Path).Next("save it as UTF-8, then try again")
	}
	text := string(data)
	number := func(p float64) string { return strconv.FormatFloat(p, 'f', -1, 64) }
	if p := want.Decision.MatchThreshold; p != e.Decision.MatchThreshold {
		text = set(text, "decision.match_threshold", number(p), "")
	}
	if p := want.Decision.DenyThreshold; p != e.Decision.DenyThreshold {
		text = set(text, "decision.deny_threshold", number(p), "decision.match_threshold")
	}
	if want.Enforce != e.Enforce {
		text = set(text, "enforce", strconv.FormatBool(want.Enforce), "severity")
	}
	got, problem := parse(e.Path, strings.NewReader(text), e.config)
	if problem != nil {
		return rule.Edit{}, advice.Errorf("%s: cannot change the rule: %s", e.Place(), problem.Cause).
			Next("%s", problem.Next)
	}
	if !reflect.DeepEqual(got.Spec, want) {
		return rule.Edit{},
			advice.Errorf("%s: the rule has changed since it was read, or takes these values from an alias", e.Place()).
				Next("edit the file by hand")
	}
	edit := rule.Edit{Path: e.Path, Line: 1, Rule: got.Rule, Write: func() error {
		return replace(e.Path, string(data), text)
	}}
	before, after := strings.Split(string(data), "\n"), strings.Split(text, "\n")
	for ; len(before) > 0 && before[0] == after[0]; edit.Line++ {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	if len(before) == 0 && len(after) == 0 {
		edit.Line = e.Line
	}
	edit.Before = strings.ReplaceAll(strings.Join(before, "\n"), "\r", "")
	edit.After = strings.ReplaceAll(strings.Join(after, "\n"), "\r", "")
	return edit, nil
}

// set gives a key a one-word value. A key that is not there goes after its neighbour, whose value
// is one word too. The caller reads the result back, so a layout that defeats this is caught.
func set(text, path, value, neighbour string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	d := yamlfile.Read("", strings.NewReader(body), maxFileBytes, &Spec{})
	m, present := d.Find(path)
	if !present {
		m, _ = d.Find(neighbour)
	}
	lines := strings.Split(body, "\n")
	at := m.Value.Line - 1
	if m.Parent == nil || at >= len(lines) || m.Value.Column > utf8.RuneCountInString(lines[at]) {
		return text
	}
	line := lines[at]
	start := len(string([]rune(line)[:m.Value.Column-1]))
	end := start + strings.IndexAny(line[start:]+" ", " \t\r,}")
	member := path[strings.LastIndex(path, ".")+1:] + ": " + value
	switch {
	case present:
		lines[at] = line[:start] + value + line[end:]
	case m.Parent.Style == yaml.FlowStyle:
		lines[at] = line[:end] + ", " + member + line[end:]
	default:
		lineEnd := line[len(strings.TrimSuffix(line, "\r")):]
		lines = slices.Insert(lines, at+1, strings.Repeat(" ", m.Key.Column-1)+member+lineEnd)
	}
	return text[:len(text)-len(body)] + strings.Join(lines, "\n")
}

func replace(path, was, text string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if string(data) != was {
		return advice.Errorf("%s has changed since it was read", path).Next("look at the file, then try again")
	}
	return home.WriteFile(path, []byte(text), 0o644)
}
