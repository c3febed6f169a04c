// Package installer sets the gate up: it compiles a workspace, and hooks it into harnesses. It is
// what intutic gates install and the studio both run. It is not public API.
package installer

import (
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/gate/hook"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/yamlrules/assess"
)

// Request says what to install. With no harness, only the snapshot is written.
type Request struct {
	Root    string
	Options assess.Options
	Into    []harness.Harness
	DryRun  bool
}

// Result is what was done, or in a dry run would be.
type Result struct {
	// Workspace is nil until the snapshot has been written.
	Workspace *sop.Workspace
	Policy    snapshot.Policy
	Rules     assess.Installation
	// Changes is indexed like the request's harnesses.
	Changes [][]harness.Change
}

// Run stops at the first failure, and returns what was done before it.
func Run(h home.Home, req Request) (done Result, err error) {
	w, err := snapshot.Load(h, req.Root)
	if err != nil {
		return done, err
	}
	if done.Rules, err = assess.Prepare(h, w.Root, req.Options); err != nil {
		return done, err
	}
	if req.DryRun {
		done.Policy = snapshot.Compile(h, w)
	} else if done.Policy, err = snapshot.Install(h, w); err != nil {
		return done, err
	}
	done.Workspace = w
	options := harness.Options{Phases: hook.Phases(done.Rules.Needs), Args: done.Rules.Args(), DryRun: req.DryRun}
	for _, into := range req.Into {
		changes, err := into.Install(h, options)
		if err != nil {
			return done, err
		}
		done.Changes = append(done.Changes, changes)
	}
	if req.DryRun || len(req.Into) == 0 {
		return done, nil
	}
	return done, done.Rules.Remember(h)
}
