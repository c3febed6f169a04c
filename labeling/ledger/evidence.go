package ledger

import (
	"slices"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/store"
)

// told is what all of the evidence files say, by the store's lineages. They are small, so they are
// read whole and compared with the store.
type told struct {
	seen, held map[int64][]int64
	sweeps     map[int64][]store.Sweep
	attempts   map[int64][]store.Attempt
	forgotten  map[store.Erased]bool
}

func (s *syncing) readEvidence() error {
	s.told = told{
		seen: map[int64][]int64{}, held: map[int64][]int64{}, sweeps: map[int64][]store.Sweep{},
		attempts: map[int64][]store.Attempt{}, forgotten: map[store.Erased]bool{},
	}
	for _, f := range s.filesOf(evidenceFile) {
		err := f.eachLine(0, func(text home.Line) error {
			l, twins, damage := parseEvidence(text)
			if damage == nil {
				return s.hear(l, twins)
			}
			if text.End > int64(f.known) {
				s.skip(f.path, text.Number, damage)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func parseEvidence(text home.Line) (l line, twins []int64, err error) {
	l, err = parse(text)
	if err == nil && l.Kind == kindLabel {
		err = misplaced(l)
	}
	if err == nil && l.Twins != "" {
		twins, err = l.twins()
	}
	return l, twins, err
}

func (s *syncing) hear(l line, twins []int64) error {
	if l.Kind == kindForget {
		for _, key := range twins {
			s.told.forgotten[store.Erased{Tool: l.Tool, Twin: key}] = true
		}
		return nil
	}
	lineage, err := s.lineage(l.Lineage)
	switch l.Kind {
	case kindSeen:
		s.told.seen[lineage] = append(s.told.seen[lineage], twins...)
	case kindHeld:
		s.told.held[lineage] = append(s.told.held[lineage], twins...)
	case kindAttempt:
		s.told.attempts[lineage] = append(s.told.attempts[lineage], *l.Attempt)
	case kindSweep:
		s.told.sweeps[lineage] = append(s.told.sweeps[lineage], store.Sweep{
			Step: l.Step, Reviewer: s.machine.AtHome(l.Reviewer), Act: l.Act, Name: l.Group, Pool: l.Pool, At: l.At,
		})
	}
	return err
}

func (s *syncing) sendEvidence() error {
	var text []byte
	for _, lacking := range []func() ([]line, error){s.poolLines, s.sweepLines, s.attemptLines, s.forgetLines} {
		lines, err := lacking()
		if err != nil {
			return err
		}
		for _, l := range lines {
			text = append(text, l.encode()...)
		}
	}
	if err := s.add(s.own(evidenceFile), text); err != nil {
		return err
	}
	s.place.Pools = s.marked + s.evidenceMark()
	return nil
}

// sweepsBeyond lists the rows of some that others lack. How far a sweep reaches is each store's own.
func sweepsBeyond(some, others []store.Sweep) (beyond []store.Sweep) {
	have := map[store.Sweep]bool{}
	for i, row := range slices.Concat(others, some) {
		same := store.Sweep{Step: row.Step, Act: row.Act, Name: row.Name, Pool: row.Pool}
		if i >= len(others) && !have[same] {
			beyond = append(beyond, row)
		}
		have[same] = true
	}
	return beyond
}

func (s *syncing) receiveSweeps() error {
	for lineage, theirs := range s.told.sweeps {
		ours, err := s.Store.SweepRows(lineage)
		if err != nil {
			return err
		}
		news := sweepsBeyond(theirs, ours)
		s.Received.Sweeps += len(news)
		if err := s.Store.ReceiveSweeps(lineage, news); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncing) sweepLines() (lines []line, err error) {
	for _, lineage := range s.sharedLineages() {
		ours, err := s.Store.SweepRows(lineage)
		if err != nil {
			return nil, err
		}
		for _, row := range sweepsBeyond(ours, s.told.sweeps[lineage]) {
			s.Sent.Sweeps++
			lines = append(lines, line{
				Kind: kindSweep, Lineage: s.shared[lineage], Step: row.Step, At: row.At,
				Reviewer: s.machine.Abroad(row.Reviewer), Act: row.Act, Group: row.Name, Pool: row.Pool,
			})
		}
	}
	return lines, nil
}

// covers reports whether one account of a run says all that another does.
func covers(a, other store.Attempt) bool {
	return a.ID == other.ID && (a.Status != store.Incomplete || other.Status == store.Incomplete)
}

func attemptsBeyond(some, others []store.Attempt) []store.Attempt {
	return slices.DeleteFunc(slices.Clone(some), func(a store.Attempt) bool {
		return slices.ContainsFunc(others, func(other store.Attempt) bool { return covers(other, a) })
	})
}

func (s *syncing) receiveAttempts() error {
	for lineage, theirs := range s.told.attempts {
		ours, err := s.Attempts(lineage)
		if err != nil {
			return err
		}
		news := map[string]bool{}
		for _, a := range attemptsBeyond(theirs, ours) {
			isNews, err := s.Store.ReceiveAttempt(lineage, a)
			if err != nil {
				return err
			}
			if isNews {
				news[a.ID] = true
			}
		}
		s.Received.Attempts += len(news)
	}
	return nil
}

func (s *syncing) attemptLines() (lines []line, err error) {
	for _, lineage := range s.sharedLineages() {
		ours, err := s.Attempts(lineage)
		if err != nil {
			return nil, err
		}
		for _, a := range attemptsBeyond(ours, s.told.attempts[lineage]) {
			s.Sent.Attempts++
			lines = append(lines, line{Kind: kindAttempt, Lineage: s.shared[lineage], Attempt: &a})
		}
	}
	return lines, nil
}
