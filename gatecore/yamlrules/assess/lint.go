package assess

import (
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

// Lint is all there is to say about a workspace's YAML rules without asking a model.
type Lint struct {
	Rules    []Summary           `json:"rules"`
	Problems []*yamlfile.Problem `json:"problems"`
	Notes    []*yamlfile.Problem `json:"notes"`
}

// Summary is one rule in a list. The fields from View on are a decision: rule's.
type Summary struct {
	ID       string `json:"id"`
	Version  string `json:"version"`
	Title    string `json:"title"`
	Severity string `json:"severity"`
	Kind     string `json:"kind"`
	Enabled  bool   `json:"enabled"`
	Mode     string `json:"mode"`
	File     string `json:"file"`
	Line     int    `json:"line"`

	View           string  `json:"view,omitempty"`
	MatchThreshold float64 `json:"matchThreshold,omitempty"`
	DenyThreshold  float64 `json:"denyThreshold,omitempty"`
	RuleDigest     string  `json:"ruleDigest,omitempty"`
	RuleHash       string  `json:"ruleHash,omitempty"`
	// Pins counts the valid pins, for any model.
	Pins *int `json:"pins,omitempty"`
}

// Summaries lists the rules in the order that they run; all includes the disabled ones.
func (s *Set) Summaries(h home.Home, all bool) []Summary {
	list := []Summary{}
	for _, e := range s.Entries {
		row := Summary{
			ID:       e.ID,
			Version:  e.Version,
			Title:    e.Title,
			Severity: e.Severity,
			Kind:     e.Kind(),
			Enabled:  e.Enabled,
			Mode:     e.Mode(),
			File:     e.Path,
			Line:     e.Line,
		}
		if e.Rule != nil {
			row.View = e.Rule.Decision.View
			row.MatchThreshold = e.Decision.MatchThreshold
			row.DenyThreshold = e.Decision.DenyThreshold
			row.RuleDigest, row.RuleHash, row.Pins = e.Digest(), e.Rule.Hash, new(len(pin.List(h, e.Rule.Hash)))
		}
		if all || e.Enabled {
			list = append(list, row)
		}
	}
	return list
}

// Check lints the YAML rules that a workspace's hook runs, or would.
func Check(h home.Home, workspace string, given Source) Lint {
	h = h.In(workspace)
	l := Lint{[]Summary{}, []*yamlfile.Problem{}, []*yamlfile.Problem{}}
	in, err := Resolve(h, workspace, given)
	if problem, ok := err.(*yamlfile.Problem); ok {
		l.Problems = append(l.Problems, problem)
	} else if err != nil {
		l.Problems = append(l.Problems,
			&yamlfile.Problem{File: "--decision-config", Cause: err.Error(), Next: advice.Of(err).Next()})
	}
	if in.Set != nil {
		l.Rules, l.Problems, l.Notes = in.Set.Summaries(h, false), append(l.Problems,
			in.Set.Problems...), append(l.Notes, in.unpinned(h)...)
	}
	return l
}

// unpinned names the decision: rules that say enforce: true and have no pin, for any model.
func (in Installation) unpinned(h home.Home) (notes []*yamlfile.Problem) {
	for _, e := range in.Set.Decisions() {
		if !e.Enforce || len(pin.List(h, e.Rule.Hash)) > 0 {
			continue
		}
		note := &yamlfile.Problem{
			File:  e.Path,
			Line:  e.Line,
			Cause: e.ID + " says enforce: true and has no pin, so it may block on thresholds that nobody measured",
			Next: "pass a registered evaluation in intutic studio " + e.ID +
				", or install the hook with --require-pin",
		}
		hasModel := func() bool { return in.Config != "" || h.HasEngine() }
		j, _ := judge.AtGate(h, e.Rule, nil, hasModel)
		if in.RequirePin || j.Kind.Learns() {
			note.Cause = e.ID + " says enforce: true and has no pin, so it only monitors"
			note.Next = "pass a registered evaluation in intutic studio " + e.ID
		}
		notes = append(notes, note)
	}
	return notes
}
