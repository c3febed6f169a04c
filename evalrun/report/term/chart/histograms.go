package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/rule"
)

// Histograms draws the probabilities of allow cases above one axis and those of refuse cases below
// it, with the band's thresholds through both. active is the threshold being moved: 0 for NoBelow,
// 1 for YesAt, -1 for neither. Each side is scaled to its own tallest bar, by square root, so that
// one stray case shows beside hundreds.
func Histograms(allow, refuse []float64, band rule.Band, active int, width, height int) []string {
	h := histograms{canvas: newCanvas(width, height), left: margin(width), bottom: height - 1}
	// Each threshold has a column to itself, so it hides no case.
	h.scale = newScale(band, width-h.left-len(" 1")-2)
	if h.cells < 3 || height < 4 {
		return h.lines()
	}
	if height >= 10 {
		h.bottom--
		h.ticks(height - 1)
	}
	h.axis = (h.bottom + 2) / 2

	h.side("allow", allow, -1, h.axis-1, &theme.Allow)
	h.side("refuse", refuse, +1, h.bottom-h.axis, &theme.Refuse)
	h.text(h.left-2, h.axis, "0", &theme.Faint)
	h.text(width-1, h.axis, "1", &theme.Faint)
	for bin := range h.cells {
		if h.zone(bin) == 1 {
			h.set(h.column(bin), h.axis, '╌', &theme.Ask)
		} else {
			h.set(h.column(bin), h.axis, '─', &theme.Border)
		}
	}
	h.thresholds(active, width)
	return h.lines()
}

func margin(width int) int {
	if width >= 36 {
		return len("refuse ")
	}
	return 2
}

// HistogramsAt is the probability under a column of Histograms, to within a cell.
func HistogramsAt(x, width int) float64 {
	return (float64(x-margin(width)) + 0.5) / float64(width-margin(width)-len(" 1"))
}

// histograms has the thresholds' values in row 0, and bars from row 1 to bottom.
type histograms struct {
	canvas
	scale
	left, axis, bottom int
}

func (h histograms) column(bin int) int { return h.left + bin + h.zone(bin) }

// side draws bars of up to rows cells, away from the axis in the given direction.
func (h histograms) side(name string, ps []float64, direction, rows int, style *lipgloss.Style) {
	if h.left > len(name) {
		top := min(h.axis+direction, h.axis+direction*min(rows, 2))
		h.text(0, top, name, style)
		if total := strconv.Itoa(len(ps)); rows > 1 && len(total) < h.left {
			h.text(0, top+1, total, &theme.Faint)
		}
	}
	counts := make([]int, h.cells)
	for _, p := range ps {
		counts[h.cell(p)]++
	}
	peak := float64(slices.Max(counts))
	// No common font has every eighth hanging from the top; a rising block in reverse video is one.
	// Where styles are off, the nearest hanging block stands in.
	reversed := style.Reverse(true)
	canReverse := reversed.Render("x") != "x"
	for bin, n := range counts {
		if n == 0 {
			continue
		}
		eighths := max(steps(math.Sqrt(float64(n)/peak), 8*rows), 2)
		for y := h.axis + direction; eighths > 0; y, eighths = y+direction, eighths-8 {
			switch x := h.column(bin); {
			case eighths >= 8 || direction < 0:
				h.set(x, y, rising[min(eighths, 8)], style)
			case canReverse:
				h.set(x, y, rising[8-eighths], &reversed)
			default:
				h.set(x, y, []rune(" ▔▔▀▀▀▀█")[eighths], style)
			}
		}
	}
}

func (h histograms) thresholds(active, width int) {
	columns := [2]int{h.column(h.low) - 1, h.column(h.high) - 1}
	labels := [2]string{decimal(h.band.NoBelow), decimal(h.band.YesAt)}
	if width >= 36 {
		labels = [2]string{"no < " + labels[0], "yes ≥ " + labels[1]}
	}
	styles := [2]*lipgloss.Style{&theme.Faint, &theme.Faint}
	var starts, sizes [2]int
	for i, x := range columns {
		line, cross := '│', '┼'
		if i == active {
			line, cross, styles[i], labels[i] = '┃', '╂', &theme.Focus, "◂ "+labels[i]+" ▸"
		}
		for y := 1; y <= h.bottom; y++ {
			h.set(x, y, line, styles[i])
		}
		h.set(x, h.axis, cross, styles[i])
		sizes[i] = utf8.RuneCountInString(labels[i])
		starts[i] = clamp(x-sizes[i]/2, 0, width-sizes[i])
	}
	// Labels that would touch give way to each other.
	if overlap := starts[0] + sizes[0] + 2 - starts[1]; overlap > 0 {
		starts[0] = clamp(starts[0]-overlap/2, 0, width-sizes[0]-2-sizes[1])
		starts[1] = starts[0] + sizes[0] + 2
	}
	for i := range labels {
		h.text(starts[i], 0, labels[i], styles[i])
	}
}

// decimal has two places, or as many as the value needs.
func decimal(v float64) string {
	if math.Abs(v*100-math.Round(v*100)) < 1e-9 {
		return fmt.Sprintf("%.2f", v)
	}
	// A threshold that a person typed is shown whole, and one that was learned is rounded.
	if typed := strconv.FormatFloat(v, 'f', -1, 64); len(typed) <= len("0.000001") {
		return typed
	}
	return fmt.Sprintf("%.2f", v)
}

func (h histograms) ticks(y int) {
	if h.cells < 24 {
		return
	}
	for _, p := range []float64{0.25, 0.5, 0.75} {
		label := strconv.FormatFloat(p, 'g', -1, 64)
		h.text(h.column(h.cell(p))-len(label)/2, y, label, &theme.Faint)
	}
}
