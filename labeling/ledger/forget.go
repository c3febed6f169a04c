package ledger

import (
	"slices"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

func (s *syncing) receiveForgotten() error {
	for erased := range s.told.forgotten {
		calls, err := s.Store.Unerased(erased)
		if err != nil {
			return err
		}
		if len(calls) == 0 {
			continue
		}
		n, _, err := labeling.Erase(s.Store, calls[0], calls[1:]...)
		if err != nil {
			return err
		}
		s.Received.Forgotten += n
	}
	return nil
}

func (s *syncing) forgetLines() (lines []line, err error) {
	ours, err := s.Store.ErasedIn(s.sharedLineages())
	for _, erased := range ours {
		if !s.told.forgotten[erased] {
			s.told.forgotten[erased] = true
			s.Sent.Forgotten++
			lines = append(lines, line{Kind: kindForget, Tool: erased.Tool, Twins: spell([]int64{erased.Twin})})
		}
	}
	return lines, err
}

// scrub takes the forgotten calls out of this machine's labels file, which is the one time that it
// is not appended to. Other machines do the same for theirs when they next sync.
func (s *syncing) scrub() error {
	if len(s.told.forgotten) == 0 {
		return nil
	}
	own := s.own(labelsFile)
	for _, f := range s.filesOf(labelsFile) {
		from := f.known
		if s.place.Scrubbed != len(s.told.forgotten) {
			from = 0
		}
		kept, err := s.withoutForgotten(f, from)
		if err != nil {
			return err
		}
		if len(kept) == len(f.text) {
			continue
		}
		if f != own {
			s.Holding = append(s.Holding, f.path)
			continue
		}
		if err := home.WriteFile(f.path, kept, 0o644); err != nil {
			return err
		}
		f.text = kept
	}
	s.place.Scrubbed = len(s.told.forgotten)
	return nil
}

// withoutForgotten is a file's text, less those of its lines after an offset that have a forgotten call.
func (s *syncing) withoutForgotten(f *file, from int) ([]byte, error) {
	if from == len(f.text) {
		return f.text, nil
	}
	kept, start := slices.Clone(f.text[:from]), int64(from)
	err := s.eachBatch(f, from, func(batch []read) error {
		for _, r := range batch {
			if !s.told.forgotten[store.Erased{Tool: r.row.Of.Tool, Twin: r.row.Of.Twin}] {
				kept = append(kept, f.text[start:r.End]...)
			}
			start = r.End
		}
		return nil
	})
	return append(kept, f.text[start:]...), err
}
