package ledger

import (
	"encoding/json"
	"hash/crc32"

	"example.com/intutic/gatecore/base/home"
)

// place is how far a store has come with a ledger. It only saves work: losing it loses nothing.
type place struct {
	// Version is that of the lines which were understood.
	Version int
	// Read has a mark for each file, by its name.
	Read map[string]mark
	// Sent is the last row of labels that went out, while the lineages that are shared were Of.
	Sent int64
	Of   string
	// Pools stands for the store's pools and the evidence files, as they were when they last agreed.
	Pools string
	// Scrubbed counts the forgotten calls whose text has been looked for.
	Scrubbed int
	// Approved means that the reviewer has once agreed to share text here.
	Approved bool
}

// mark stands for the start of a file. Git may put another file in its place at any time.
type mark struct {
	Size int
	Sum  uint32
}

func markOf(text []byte) mark { return mark{len(text), crc32.ChecksumIEEE(text)} }

func (m mark) starts(text []byte) bool { return m.Size <= len(text) && m == markOf(text[:m.Size]) }

func (s *syncing) placeKey() string { return "ledger " + s.Ledger.Dir }

func (s *syncing) findPlace() error {
	text, err := s.Store.Setting(s.placeKey())
	if json.Unmarshal([]byte(text), &s.place) != nil || s.place.Version != version {
		s.place = place{Version: version, Approved: s.place.Approved}
	}
	return err
}

func (s *syncing) keepPlace() error {
	s.place.Read = map[string]mark{}
	for _, f := range s.files {
		s.place.Read[f.name] = markOf(f.whole())
	}
	was, err := s.Store.Setting(s.placeKey())
	now := string(home.JSON(s.place, ""))
	if err != nil || now == was {
		return err
	}
	return s.Store.Set(s.placeKey(), now)
}
