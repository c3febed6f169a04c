package ledger

import (
	"fmt"
	"maps"
	"slices"
)

// keysPerLine keeps a line short enough for a diff.
const keysPerLine = 200

func (s *syncing) evidenceMark() string {
	var marks []string
	for _, f := range s.filesOf(evidenceFile) {
		if len(f.text) > 0 {
			marks = append(marks, fmt.Sprint(f.name, markOf(f.text)))
		}
	}
	return fmt.Sprint(slices.Sorted(slices.Values(marks)))
}

// poolsAgree reports whether neither the store's pools nor the files have changed since they last
// agreed. It notes the store's first, so that what is seen meanwhile is left for the next sync.
func (s *syncing) poolsAgree() (bool, error) {
	s.marked = ""
	for _, lineage := range s.sharedLineages() {
		mark, err := s.Store.PoolsMark(lineage)
		if err != nil {
			return false, err
		}
		s.marked += mark + ";"
	}
	return s.place.Pools == s.marked+s.evidenceMark(), nil
}

// pools is what the files say of a lineage, in the store's form.
func (t told) pools(lineage int64) map[int64]bool {
	pools := make(map[int64]bool, len(t.seen[lineage]))
	for _, key := range t.held[lineage] {
		pools[key] = false
	}
	for _, key := range t.seen[lineage] {
		pools[key] = true
	}
	return pools
}

// poolsBeyond lists the keys that some has seen and others have not, and those that only some holds back.
func poolsBeyond(some, others map[int64]bool) (seen, held []int64) {
	for key, isSeen := range some {
		seenThere, dealtThere := others[key]
		if isSeen && !seenThere {
			seen = append(seen, key)
		} else if !dealtThere {
			held = append(held, key)
		}
	}
	slices.Sort(seen)
	slices.Sort(held)
	return seen, held
}

func (s *syncing) receivePools() error {
	agree, err := s.poolsAgree()
	if agree || err != nil {
		return err
	}
	for _, lineage := range slices.Compact(slices.Sorted(maps.Values(s.lineages))) {
		theirs := s.told.pools(lineage)
		if len(theirs) == 0 {
			continue
		}
		ours, err := s.Store.Pools(lineage)
		if err != nil {
			return err
		}
		seen, held := poolsBeyond(theirs, ours)
		s.Received.Seen += len(seen)
		if err := s.Store.See(lineage, seen); err != nil {
			return err
		}
		if err := s.Store.Hold(lineage, held); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncing) poolLines() (lines []line, err error) {
	agree, err := s.poolsAgree()
	if agree || err != nil {
		return nil, err
	}
	for _, lineage := range s.sharedLineages() {
		ours, err := s.Store.Pools(lineage)
		if err != nil {
			return nil, err
		}
		seen, held := poolsBeyond(ours, s.told.pools(lineage))
		s.Sent.Seen += len(seen)
		for keys := range slices.Chunk(seen, keysPerLine) {
			lines = append(lines, line{Kind: kindSeen, Lineage: s.shared[lineage], Twins: spell(keys)})
		}
		for keys := range slices.Chunk(held, keysPerLine) {
			lines = append(lines, line{Kind: kindHeld, Lineage: s.shared[lineage], Twins: spell(keys)})
		}
	}
	return lines, nil
}
