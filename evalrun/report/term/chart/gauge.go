package chart

import (
	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/rule"
)

// scale lays 0 to 1 over cells so that each of a band's three zones has at least one. Cells before
// low mean no, and cells from high on mean yes.
type scale struct {
	band             rule.Band
	low, high, cells int
}

func newScale(band rule.Band, cells int) scale {
	low := clamp(steps(band.NoBelow, cells), 1, cells-2)
	return scale{band, low, clamp(steps(band.YesAt, cells), low+1, cells-1), cells}
}

// cell places p. Rounding never takes it across a threshold.
func (s scale) cell(p float64) int {
	at := int(unit(p) * float64(s.cells))
	switch s.band.Value(p) {
	case rule.F:
		at = min(at, s.low-1)
	case rule.T:
		at = max(at, s.high)
	default:
		at = clamp(at, s.low, s.high-1)
	}
	return clamp(at, 0, s.cells-1)
}

// zone is 0 for a cell that means no, 1 for unknown and 2 for yes.
func (s scale) zone(cell int) int {
	switch {
	case cell < s.low:
		return 0
	case cell < s.high:
		return 1
	}
	return 2
}

var zoneStyles = [...]*lipgloss.Style{&theme.Allow, &theme.Ask, &theme.Refuse}

// Gauge marks p on a bar from no to yes, whose unknown zone is the darker one: ░░▒▒●▒░░.
func Gauge(p float64, band rule.Band, width int) string {
	c, s := newCanvas(width, 1), newScale(band, width)
	for x := range width {
		c.set(x, 0, []rune("░▒░")[s.zone(x)], zoneStyles[s.zone(x)])
	}
	c.set(s.cell(p), 0, '●', &theme.Title)
	return c.lines()[0]
}
