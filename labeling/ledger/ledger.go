// Package ledger shares a store's labels, sweeps, seen calls and attempts through a folder. Each
// machine appends to files of its own there, and reads everyone's. It is not public API.
//
// Every line is a fact that is true wherever it is read, and reading one twice adds nothing. So
// stores that have read the same lines agree, whatever the order.
package ledger

import (
	"context"
	"maps"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/store"
)

// Ledger is a folder, and the store that syncs with it.
type Ledger struct {
	// Dir is an absolute path.
	Dir   string
	Store *store.Store
	// Names are those of the lineages to share. What the folder says of any lineage is taken in.
	Names []string
	// Attempts lists a lineage's registered runs.
	Attempts func(lineage int64) ([]store.Attempt, error)
	Masker   secrets.Masker
	// Approve hears what text is about to be written. If it returns false, the labels stay here.
	Approve func(Sharing) bool
}

// Moved counts what went one way.
type Moved struct {
	// Labels counts withdrawals, skips and notes too.
	Labels    int `json:"labels"`
	Sweeps    int `json:"sweeps"`
	Seen      int `json:"seen"`
	Attempts  int `json:"attempts"`
	Forgotten int `json:"forgotten"`
}

// Synced is what came of a sync.
type Synced struct {
	Dir      string `json:"ledger"`
	Sent     Moved  `json:"sent"`
	Received Moved  `json:"received"`
	// Withheld counts the labels that were not approved.
	Withheld int `json:"withheld"`
	// Skipped has the first few of the SkippedCount lines that did not read.
	Skipped      []ingest.Skipped `json:"skipped"`
	SkippedCount int              `json:"skippedCount"`
	// Holding names other machines' files that still have the text of a forgotten call.
	Holding []string `json:"holding"`
}

const mostSkipped = 1000

// syncing is one sync under way.
type syncing struct {
	*Ledger
	Synced
	ctx     context.Context
	machine labeling.Machine
	// lineages has every name that the store knows, and shared the name of each lineage to share.
	lineages map[string]int64
	shared   map[int64]string
	place    place
	files    []*file
	told     told
	// marked stands for the pools of the shared lineages.
	marked string
}

// Sync takes in what the folder has that the store lacks, and then adds what the folder lacks.
// One that is cut short is finished by the next.
func (l *Ledger) Sync(ctx context.Context) (Synced, error) {
	done, err := l.Store.SyncAlone(ctx)
	if err != nil {
		return Synced{}, err
	}
	defer done()
	s, err := l.begin(ctx)
	if err != nil {
		return Synced{}, err
	}
	// Forgetting comes first, so that no text is taken in or sent that is to go. A call is seen
	// before its label arrives, and sweeps come last so that they cover the calls that did.
	for _, step := range []func() error{
		s.readEvidence, s.receiveForgotten, s.receivePools, s.receiveAttempts, s.receiveLabels, s.receiveSweeps,
		s.sendLabels, s.Store.JoinMasked, s.Store.SeeMaskedAlike, s.sendEvidence, s.scrub, s.keepPlace,
	} {
		if err := step(); err != nil {
			return s.Synced, err
		}
	}
	return s.Synced, nil
}

// Preview tells what text a sync would write, and changes nothing.
func (l *Ledger) Preview(ctx context.Context) (Sharing, error) {
	s, err := l.begin(ctx)
	if err != nil {
		return Sharing{}, err
	}
	out, err := s.outgoing()
	return out.Sharing, err
}

func (l *Ledger) begin(ctx context.Context) (s *syncing, err error) {
	s = &syncing{Ledger: l, ctx: ctx, shared: map[int64]string{}}
	s.Synced = Synced{Dir: l.Dir, Skipped: []ingest.Skipped{}, Holding: []string{}}
	s.machine, err = labeling.MachineOf(l.Store)
	if err != nil {
		return nil, err
	}
	s.lineages, err = l.Store.Names()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Backward(slices.Sorted(slices.Values(l.Names))) {
		s.shared[s.lineages[name]] = name
	}
	if err := s.findPlace(); err != nil {
		return nil, err
	}
	return s, s.openFiles()
}

func (s *syncing) sharedLineages() []int64 { return slices.Sorted(maps.Keys(s.shared)) }

// lineage is the store's number for a name. A rule that this clone has yet to pull gets one too.
func (s *syncing) lineage(name string) (lineage int64, err error) {
	if s.lineages[name] == 0 {
		s.lineages[name], err = s.Store.Join(0, []string{name})
	}
	return s.lineages[name], err
}

func (s *syncing) skip(path string, line int, why error) {
	s.SkippedCount++
	if len(s.Skipped) < mostSkipped {
		s.Skipped = append(s.Skipped, ingest.Skipped{File: path, Line: line, Reason: advice.Of(why)})
	}
}
