// Package evalrun measures a rule on labelled calls, and takes it from exploration through a
// registered run to a pin. The studio and the headless commands both call it. It is not public API.
package evalrun

import (
	"fmt"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Project is a workspace's rules with this machine's store and engine.
type Project struct {
	Home  home.Home
	Store *store.Store
	// Root is the workspace.
	Root string
	// Reviewer is "" for the OS user.
	Reviewer string
	// Rules replaces what the workspace's hook was told of the YAML rules, where it is set.
	Rules assess.Source
	// FollowPins opens a pinned rule under the kind of judge that it was pinned with.
	FollowPins bool
}

// OpenProject opens the home's store. With no workspace it takes the recorded one, else the current folder.
func OpenProject(h home.Home, workspace, reviewer string) (*Project, error) {
	root, err := h.Workspace(workspace)
	if err != nil {
		return nil, err
	}
	s, err := store.Open(h.StoreFile())
	return &Project{Home: h, Store: s, Root: root, Reviewer: reviewer}, err
}

// Close releases the store.
func (p *Project) Close() error { return p.Store.Close() }

// Bench is one version of a rule with all that it takes to measure it. Editing the rule leaves
// a Bench as it was: open another.
type Bench struct {
	*labeling.Book
	Project *Project
	Source  Source
	Engine  engines.Engine
	Kind    judge.Kind
	// Learned is nil for a model, and while nothing has been learned.
	Learned judge.Learner
	// NoCache asks the engine even what it has answered before.
	NoCache bool
	// LogState writes each state that is scored to the state log.
	LogState bool
	// taped means that answers pass through a file, which anyone can edit. They stay out of the cache.
	taped bool
}

// Open finds a rule by its id, ref or file. With no name it takes the workspace's only rule.
func (p *Project) Open(name string) (*Bench, error) {
	source, err := p.Find(name)
	if err != nil {
		return nil, err
	}
	return p.bench(source)
}

// OpenAll opens every rule that judges tool calls, and lists what does not read.
func (p *Project) OpenAll() (benches []*Bench, problems []Problem, err error) {
	sources, problems, err := p.Sources()
	for _, source := range sources {
		b, err := p.bench(source)
		if err != nil {
			return nil, nil, err
		}
		benches = append(benches, b)
	}
	return benches, problems, err
}

func (p *Project) bench(source Source) (*Bench, error) {
	r := source.Rule()
	if r.On != rule.OnToolCall {
		return nil, advice.Errorf("%s: %s is an on: response rule, which no gate evaluates", Place(source), r.ID).
			Next("write it as an on: tool_call rule")
	}
	book, err := labeling.Open(p.Store, r, p.Root, p.Reviewer)
	if err != nil {
		return nil, err
	}
	b := &Bench{Book: book, Project: p, Source: source, Engine: source.Engine()}
	return b.Using(b.defaultKind()), nil
}

// Importer reads calls into the store. Labels go to the named rule, or to the only one.
func (p *Project) Importer(name string) labeling.Importer {
	return labeling.Importer{Store: p.Store, Rules: rulesOf(p.yamlRules().Set), Book: func() (*labeling.Book, error) {
		b, err := p.Open(name)
		if err != nil && name == "" {
			return nil, fmt.Errorf("these labels belong to a rule, and no --rule names it: %w", err)
		} else if err != nil {
			return nil, err
		}
		return b.Book, nil
	}}
}

// Apply writes an edit of the rule and recompiles the gate, and opens the rule as it then is.
// The note is "" when the gate has the change, and otherwise says why not.
func (b *Bench) Apply(edit rule.Edit) (next *Bench, note string, err error) {
	if err := edit.Apply(); err != nil {
		return nil, "", err
	}
	if next, err = b.Project.Open(b.Rule.Ref()); err != nil {
		return nil, "", err
	}
	note, err = next.Source.Compile()
	return next, note, err
}
