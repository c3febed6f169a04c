package evalrun

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// group is cases that every band of the grid decides alike.
type group struct {
	readings      rule.Readings
	refuse, allow int
}

// anyError puts every band with an error behind every band with none.
const anyError = 1 << 40

// cost ranks a band: by escalations while it makes no error, and otherwise by ten for each error
// and one for each escalation. It gives up once the cost is over limit.
func cost(groups []group, value func(rule.Readings) rule.Truth, limit int64) (total int64) {
	for _, g := range groups {
		errors := 0
		switch value(g.readings) {
		case rule.T:
			errors = g.allow
		case rule.F:
			errors = g.refuse
		default:
			total += int64(g.refuse + g.allow)
		}
		if errors > 0 {
			total = (total + 10*int64(errors)) | anyError
		}
		if total > limit {
			break
		}
	}
	return total
}

// search finds the cheapest band. Ties go to the wider one as float64 has it, then to the earlier.
func search(grid []rule.Band, groups []group, at func(rule.Band) func(rule.Readings) rule.Truth) (best rule.Band, least int64) {
	least = math.MaxInt64
	// A coarse pass gives a limit, past which most bands can be left early.
	for i := 0; i < len(grid); i += 61 {
		least = min(least, cost(groups, at(grid[i]), least))
	}
	for _, band := range grid {
		if c := cost(groups, at(band), least); c < least || c == least && (best == rule.Band{} || band.YesAt-band.NoBelow > best.YesAt-best.NoBelow) {
			best, least = band, c
		}
	}
	return best, least
}

// groupCases gathers cases whose probabilities lie between the same thresholds of the grid, and
// whose spreads lie between the same widths. It also gives each case's group.
func groupCases(r *rule.Rule, grid []rule.Band, cases []labeling.Item) (groups []group, of []int) {
	var thresholds, widths []float64
	for _, b := range grid {
		thresholds, widths = append(thresholds, b.YesAt, b.NoBelow), append(widths, b.YesAt-b.NoBelow)
	}
	thresholds, widths = slices.Compact(slices.Sorted(slices.Values(thresholds))), slices.Compact(slices.Sorted(slices.Values(widths)))
	index, lowest := map[string]int{}, slices.Repeat(grid[:1], len(r.Questions))
	var key []byte
	for _, c := range cases {
		key = append(key[:0], byte(r.Value(c.Readings, lowest, nil)))
		place := func(p float64) {
			key = append(key, byte(sort.Search(len(thresholds), func(i int) bool { return thresholds[i] > p })))
		}
		for _, reading := range c.Readings {
			place(reading.P)
			for i, mean := range reading.Mean {
				place(mean)
				key = binary.AppendUvarint(key, uint64(sort.SearchFloat64s(widths, reading.Spread[i])))
			}
		}
		n, ok := index[string(key)]
		if !ok {
			n, index[string(key)], groups = len(groups), len(groups), append(groups, group{readings: c.Readings})
		}
		groups[n].count(c.Label)
		of = append(of, n)
	}
	return groups, of
}

func (g *group) count(label labeling.Label) {
	if label == labeling.Refuse {
		g.refuse++
	} else {
		g.allow++
	}
}

// sharedBand decides with one band for every question.
func sharedBand(r *rule.Rule) func(rule.Band) func(rule.Readings) rule.Truth {
	return func(band rule.Band) func(rule.Readings) rule.Truth {
		bands := slices.Repeat([]rule.Band{band}, len(r.Questions))
		return func(readings rule.Readings) rule.Truth { return r.Value(readings, bands, nil) }
	}
}
