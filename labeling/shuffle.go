package labeling

import (
	"math"

	"example.com/intutic/store"
)

// seed is where the lineage's shuffle starts, so that two rules do not meet the same calls first.
func (b *Book) seed() int64 { return int64(uint64(b.Lineage) * 0x9e3779b97f4a7c15) }

// shuffle deals the stored calls in the lineage's order, the same share of each tool's.
type shuffle struct {
	book          *Book
	tallies       []store.Tally
	drawn, stored int
}

func (b *Book) newShuffle(tallies []store.Tally, stored int) *shuffle {
	return &shuffle{book: b, tallies: tallies, stored: stored}
}

func (s *shuffle) ended() bool { return s.drawn >= s.stored }

// draw gives the next n calls, or a few more.
func (s *shuffle) draw(n int) (all []store.Call, err error) {
	before := s.drawn
	s.drawn = min(s.stored, before+n)
	for _, t := range s.tallies {
		skip := s.share(t, before)
		calls, err := s.book.Store.Shuffled(t.Tool, s.book.seed(), skip, s.share(t, s.drawn)-skip)
		if err != nil {
			return nil, err
		}
		all = append(all, calls...)
	}
	return all, nil
}

// share is how many of the first n calls are one tool's.
func (s *shuffle) share(t store.Tally, n int) int {
	return int(math.Ceil(float64(n) / float64(max(1, s.stored)) * float64(t.Calls)))
}
