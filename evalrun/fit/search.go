package fit

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// anyError puts every band with an error behind every band with none.
const anyError = 1 << 40

// sweep is what every band of a grid makes of every case. Along a row of the grid, where only
// NoBelow rises, a case's outcome changes a few times at most, so only the changes are kept.
type sweep struct {
	grid []rule.Band
	// rows has the index at which each row ends.
	rows []int
	// changes has a list for each case.
	changes [][]change
}

// change is what a case adds to the counts of the band at an index, and of all after it.
type change struct {
	at                          int16
	misses, alarms, escalations int8
}

func newSweep(grid []rule.Band) *sweep {
	s := &sweep{grid: grid}
	for i := range grid {
		if i+1 == len(grid) || grid[i+1].YesAt != grid[i].YesAt {
			s.rows = append(s.rows, i+1)
		}
	}
	return s
}

// tested is a probability that a rule holds against a band, with the spread that goes with it.
type tested struct{ p, spread float64 }

// add enters a case whose value depends on the band only through these probabilities.
func (s *sweep) add(label labeling.Label, tests []tested, value func(rule.Band) rule.Truth) {
	var buffer [64]change
	changes, now := buffer[:0], change{}
	start := 0
	for _, end := range s.rows {
		var places [16]int
		row, turns := s.grid[start:end], append(places[:0], 0)
		for _, t := range tests {
			turns = append(turns, sort.Search(len(row), func(i int) bool { return t.p < row[i].NoBelow }))
			if t.spread > 0 {
				turns = append(turns, sort.Search(len(row), func(i int) bool {
					return t.spread > row[i].YesAt-row[i].NoBelow
				}))
			}
		}
		slices.Sort(turns)
		for _, i := range slices.Compact(turns) {
			if i == len(row) {
				break
			}
			var next change
			switch v := value(row[i]); {
			case v == rule.U:
				next.escalations = 1
			case v == rule.F && label == labeling.Refuse:
				next.misses = 1
			case v == rule.T && label != labeling.Refuse:
				next.alarms = 1
			}
			if next != now {
				changes = append(changes, change{
					at:          int16(start + i),
					misses:      next.misses - now.misses,
					alarms:      next.alarms - now.alarms,
					escalations: next.escalations - now.escalations,
				})
				now = next
			}
		}
		start = end
	}
	s.changes = append(s.changes, slices.Clone(changes))
}

// faults is what one band makes of the cases.
type faults struct{ misses, alarms, escalations int64 }

// cost goes by escalations while there is no error, and otherwise is ten for each error and one
// for each escalation.
func (f faults) cost() int64 {
	errors := f.misses + f.alarms
	return min(errors, 1)*anyError + 10*errors + f.escalations
}

// tally gives the faults of each band of the grid. times says how often each case counts; nil is once.
func (s *sweep) tally(times []int64) []faults {
	all := make([]faults, len(s.grid))
	for i, changes := range s.changes {
		n := int64(1)
		if times != nil {
			n = times[i]
		}
		for k := 0; n > 0 && k < len(changes); k++ {
			c := changes[k]
			step := &all[c.at]
			step.misses += n * int64(c.misses)
			step.alarms += n * int64(c.alarms)
			step.escalations += n * int64(c.escalations)
		}
	}
	for i := 1; i < len(all); i++ {
		all[i].misses += all[i-1].misses
		all[i].alarms += all[i-1].alarms
		all[i].escalations += all[i-1].escalations
	}
	return all
}

// barred is the cost of a band that is not to be chosen.
const barred = math.MaxInt64

// best finds the band of the least cost. Ties go to the cautious one: that with fewer misses, then
// the wider as float64 has it, then the earlier.
func (s *sweep) best(all []faults, cost func(i int) int64) (best rule.Band, least int64) {
	chosen := 0
	width := func(i int) float64 { return s.grid[i].YesAt - s.grid[i].NoBelow }
	least = cost(0)
	for i := range s.grid {
		c := cost(i)
		if c > least {
			continue
		}
		if cmp.Or(cmp.Compare(c, least), cmp.Compare(all[i].misses, all[chosen].misses),
			cmp.Compare(width(chosen), width(i))) < 0 {
			chosen, least = i, c
		}
	}
	return s.grid[chosen], least
}

// cheapest is the best band by the usual cost.
func (s *sweep) cheapest(times []int64) (best rule.Band, least int64) {
	all := s.tally(times)
	return s.best(all, func(i int) int64 { return all[i].cost() })
}

// everyQuestion, as the question whose band moves, moves them all together.
const everyQuestion = -1

// sweepBands moves one question's band over the rule's grid, and leaves the others as in bands.
func sweepBands(r *rule.Rule, cases []labeling.Item, bands []rule.Band, moving int) *sweep {
	type atom struct{ question, option int }
	var atoms []atom
	for _, a := range r.When.Atoms() {
		if q := r.Index(a.Question); moving == everyQuestion || moving == q {
			atoms = append(atoms, atom{q, slices.Index(r.Questions[q].Options, a.Option)})
		}
	}
	s, trial := newSweep(r.Grid()), slices.Clone(bands)
	var tests []tested
	for i := range cases {
		readings := cases[i].Readings
		tests = tests[:0]
		for k := 0; k < len(atoms) && readings.Complete(); k++ {
			if reading, option := readings[atoms[k].question], atoms[k].option; option < 0 {
				tests = append(tests, tested{p: reading.P})
			} else {
				tests = append(tests, tested{reading.Mean[option], reading.Spread[option]})
			}
		}
		s.add(cases[i].Label, tests, func(band rule.Band) rule.Truth {
			for _, a := range atoms {
				trial[a.question] = band
			}
			return r.Value(readings, trial, nil)
		})
	}
	return s
}
