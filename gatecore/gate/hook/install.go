package hook

import (
	"cmp"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/yamlrules/assess"
)

// Plan says what to install. With no harness, only the snapshot is written.
type Plan struct {
	Root string
	// Scope is "" to keep the workspace's own, which at first is every folder.
	Scope snapshot.Scope
	// Replace takes the other workspaces' rules away.
	Replace bool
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
	// Others are the workspaces that the gate goes on running, and Dropped those that it no longer does.
	Others, Dropped snapshot.Held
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
	if err := done.compile(h, w, plan); err != nil {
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

// compile installs the workspace, and drops the others that are to go, or whose folders are gone.
func (done *Installed) compile(h home.Home, w *sop.Workspace, plan Plan) error {
	before, _ := snapshot.ReadAll(h) // a damaged one may be about to be replaced
	done.Policy = snapshot.Compile(h, w)
	done.Policy.Scope = cmp.Or(plan.Scope, before.Of(w.Root).Scope, snapshot.Everywhere)
	after := before
	if !plan.DryRun {
		var err error
		after, err = write(h, done.Policy, plan.Replace)
		if err != nil {
			return err
		}
	}
	for _, s := range before {
		if s.Root == w.Root {
			continue
		}
		_, gone := h.Workspace(s.Root)
		if after.Has(s.Root) && s.Root != "" && gone == nil && !plan.Replace {
			done.Others = append(done.Others, s)
			continue
		}
		done.Dropped = append(done.Dropped, s)
		if plan.DryRun || !after.Has(s.Root) {
			continue
		}
		if err := snapshot.Drop(h, after.Of(s.Root)); err != nil {
			return err
		}
	}
	return nil
}

// write installs a policy, and gives the snapshots that the gate then has.
func write(h home.Home, p snapshot.Policy, replace bool) (snapshot.Held, error) {
	if err := p.Install(h); err != nil {
		return nil, err
	}
	if replace {
		if err := snapshot.DropDamaged(h); err != nil {
			return nil, err
		}
	}
	held, damage := snapshot.ReadAll(h)
	if damage != nil {
		return nil, advice.Errorf("%s, and is another workspace's", advice.Of(damage).Cause).
			Next("run intutic gates install there, or here with --replace")
	}
	return held, nil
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
