package hook

import (
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/yamlrules/assess"
)

// Plan says what to install. With no harness, only the snapshot is written.
type Plan struct {
	Root    string
	Options assess.Options
	Into    []harness.Harness
	DryRun  bool
}

// Installed is what was done, or in a dry run would be.
type Installed struct {
	// Workspace is nil until the snapshot has been written.
	Workspace *sop.Workspace
	Policy    snapshot.Policy
	Rules     assess.Installation
	// Changes is indexed like the plan's harnesses.
	Changes [][]harness.Change
}

// Install compiles a workspace, and hooks the gate into harnesses. It stops at the first failure,
// and returns what was done before it.
func Install(h home.Home, plan Plan) (done Installed, err error) {
	w, err := snapshot.Load(h, plan.Root)
	if err != nil {
		return done, err
	}
	done.Rules, err = assess.Prepare(h, w.Root, plan.Options)
	if err != nil {
		return done, err
	}
	if plan.DryRun {
		done.Policy = snapshot.Compile(h, w)
	} else {
		done.Policy, err = snapshot.Install(h, w)
	}
	if err != nil {
		return done, err
	}
	done.Workspace = w
	options := harness.Options{Phases: Phases(done.Rules.Needs), Args: done.Rules.Args(), DryRun: plan.DryRun}
	for _, into := range plan.Into {
		changes, err := into.Install(h, options)
		if err != nil {
			return done, err
		}
		done.Changes = append(done.Changes, changes)
	}
	if plan.DryRun || len(plan.Into) == 0 {
		return done, nil
	}
	return done, done.Rules.Remember(h)
}

// Phases lists those that a hook must be installed for, besides the one before a call.
func Phases(n assess.Needs) (phases []harness.Phase) {
	needs := map[harness.Phase]bool{harness.Post: n.Post, harness.Start: n.Start, harness.End: n.End}
	for phase, needed := range needs {
		if needed {
			phases = append(phases, phase)
		}
	}
	return phases
}
