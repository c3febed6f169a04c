package evalrun

import (
	"context"
	"path/filepath"

	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/labeling/ledger"
	"example.com/intutic/store"
)

// Ledger opens the ledger in a folder for the workspace's rules, or with "" the one that it names.
// Unless its Approve is changed, it shares text only where the reviewer has done so before.
func (p *Project) Ledger(dir string) (*ledger.Ledger, error) {
	named, err := ledger.Named(p.Root)
	if dir == "" && err != nil {
		return nil, err
	}
	if dir == "" && named == "" {
		return nil, advice.Errorf("%s names no ledger", p.Root).
			Next("give a folder, as in: intutic labels sync %s --remember", ledger.Usual)
	}
	if dir == "" {
		dir = named
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	tree, err := p.trace()
	if err != nil {
		return nil, err
	}
	return &ledger.Ledger{
		Dir:      dir,
		Store:    p.Store,
		Names:    tree.Names(),
		Attempts: func(lineage int64) ([]store.Attempt, error) { return trial.Briefs(p.Store, lineage) },
		Masker:   secrets.ForLogs(secrets.EngineKey()),
		Approve:  func(s ledger.Sharing) bool { return s.Approved },
	}, nil
}

// SyncNamed syncs with the workspace's ledger, if it names one.
func (p *Project) SyncNamed(ctx context.Context) (ledger.Synced, error) {
	dir, err := ledger.Named(p.Root)
	if dir == "" {
		return ledger.Synced{}, err
	}
	l, err := p.Ledger(dir)
	if err != nil {
		return ledger.Synced{}, err
	}
	return l.Sync(ctx)
}
