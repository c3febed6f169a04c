package evalrun

import (
	"slices"

	"example.com/intutic/evalrun/fit"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/starter"
)

// Adopted is a starter rule in a workspace.
type Adopted struct {
	Ref  string `json:"ref"`
	File string `json:"file"`
	// Cases counts the model-labelled cases that were new to the rule.
	Cases int `json:"cases"`
	// Note is "" or says why the gate does not have the rule.
	Note string `json:"-"`
}

// Adopt writes a starter rule, gives it its cases and learns a first judge from them. Where the
// workspace already has that rule, as after a clone, it only brings the cases.
func (p *Project) Adopt(s starter.Starter) (a Adopted, err error) {
	scorer, err := p.Open(s.ID)
	if err != nil || scorer.Rule.Text != s.Rule().Text {
		scorer, err = p.writeStarter(s)
	}
	if err != nil {
		return a, err
	}
	a.Ref = scorer.Rule.Ref()
	a.File, _, _ = scorer.Source.File()
	a.Cases, err = s.Seed(*scorer.Book)
	if err != nil {
		return a, err
	}
	material, err := fit.MaterialOf(scorer, score.Offer{})
	if err != nil {
		return a, err
	}
	if _, err := fit.Teach(scorer.Using(judge.Learned), material); err != nil {
		return a, err
	}
	a.Note, err = scorer.Source.Compile()
	return a, err
}

func (p *Project) writeStarter(s starter.Starter) (*score.Scorer, error) {
	tools, err := p.otherShells()
	if err != nil {
		return nil, err
	}
	ref, err := sop.Create(p.Root, s.ID+".md", s.SOP(tools))
	if err != nil {
		return nil, err
	}
	return p.Open(ref)
}

// otherShells names the shell tools besides Bash that the stored calls use, as many as a rule has room for.
func (p *Project) otherShells() (tools []string, err error) {
	tallies, err := p.Store.Tallies()
	for _, t := range tallies {
		isShell := slices.ContainsFunc(call.ShellTools, func(shell call.ShellTool) bool { return shell.Name == t.Tool })
		if isShell && t.Tool != "Bash" && len(tools) < 7 {
			tools = append(tools, t.Tool)
		}
	}
	return tools, err
}

// Traffic counts the store's calls, without the starter rules' cases.
func (p *Project) Traffic() (n int, err error) {
	tallies, err := p.Store.Tallies()
	if err != nil {
		return 0, err
	}
	for _, t := range tallies {
		n += t.Calls
	}
	cases, err := p.Store.CountLabelled(string(labeling.Starter))
	return n - cases, err
}
