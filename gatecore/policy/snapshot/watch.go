package snapshot

import (
	"context"
	"fmt"
	"time"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/sop"
)

// It polls, because change events miss linked SOPs, replaced folders, pins and network disks.
const (
	pollEvery  = 400 * time.Millisecond
	pruneEvery = time.Hour
)

// Watcher keeps the snapshot in step with one workspace, and the logs within their age. It tells
// of what it does.
type Watcher struct {
	Home home.Home
	Root string
	// Compiled is called after each write of the snapshot, and Pruned after logs were deleted.
	Compiled func(*sop.Workspace, Policy)
	Pruned   func(files int)
	// Trouble is told once of each failure that leaves the last snapshot in force.
	Trouble func(error)

	// pending is the digest that the last poll compiled, and trouble the last failure's text.
	pending, trouble string
}

// Run installs the workspace and follows it until ctx ends, or the workspace is taken away.
func (w *Watcher) Run(ctx context.Context) error {
	sops, err := Load(w.Home, w.Root)
	if err != nil {
		return err
	}
	policy, err := Install(w.Home, sops)
	if err != nil {
		return err
	}
	w.Compiled(sops, policy)
	w.prune()
	poll, prune := time.Tick(pollEvery), time.Tick(pruneEvery)
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-prune:
			w.prune()
		case <-poll:
			err = w.poll()
		}
	}
	return err
}

func (w *Watcher) prune() {
	removed, err := decidelog.Prune(w.Home, w.Root, time.Now())
	if removed > 0 {
		w.Pruned(removed)
	}
	if err != nil {
		w.Trouble(fmt.Errorf("cannot delete old logs: %w", err))
	}
}

func (w *Watcher) poll() error {
	held, damage := ReadAll(w.Home)
	if damage == nil && len(held) > 0 && !held.Has(w.Root) {
		return advice.Errorf("the gate no longer runs the rules of %s, so it is no longer followed", w.Root).
			Next("run intutic start again to install it")
	}
	if err := w.update(held.Of(w.Root).Digest); err == nil {
		w.trouble = ""
	} else if err.Error() != w.trouble {
		w.trouble = err.Error()
		w.Trouble(err)
	}
	return nil
}

// update writes a change once two polls agree on it: an editor that is saving leaves a SOP empty
// for a moment, and its rules must not lapse.
func (w *Watcher) update(installed string) error {
	sops, err := Load(w.Home, w.Root)
	if err != nil {
		return err
	}
	policy, previous := Compile(w.Home, sops), w.pending
	w.pending = policy.Digest()
	if w.pending != previous || w.pending == installed {
		return nil
	}
	if err := policy.Write(w.Home); err != nil {
		return err
	}
	w.Compiled(sops, policy)
	return nil
}
