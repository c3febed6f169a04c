// Package chart draws numbers as text of an exact size. Every chart can be read without colour.
// It is not public API.
package chart

import (
	"math"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

type cell struct {
	glyph rune
	style *lipgloss.Style
}

// canvas is a grid of single-width glyphs. What is drawn outside it is dropped.
type canvas [][]cell

func newCanvas(width, height int) canvas {
	c := make(canvas, max(height, 0))
	for y := range c {
		c[y] = make([]cell, max(width, 0))
		for x := range c[y] {
			c[y][x].glyph = ' '
		}
	}
	return c
}

func (c canvas) set(x, y int, glyph rune, style *lipgloss.Style) {
	if y >= 0 && y < len(c) && x >= 0 && x < len(c[y]) {
		c[y][x] = cell{glyph, style}
	}
}

func (c canvas) text(x, y int, text string, style *lipgloss.Style) {
	for i, glyph := range []rune(text) {
		c.set(x+i, y, glyph, style)
	}
}

func (c canvas) lines() []string {
	lines := make([]string, len(c))
	for y, row := range c {
		var line strings.Builder
		var run []rune
		for x, cell := range row {
			run = append(run, cell.glyph)
			if x+1 < len(row) && row[x+1].style == cell.style {
				continue
			}
			if cell.style == nil {
				line.WriteString(string(run))
			} else {
				line.WriteString(cell.style.Render(string(run)))
			}
			run = run[:0]
		}
		lines[y] = line.String()
	}
	return lines
}

// unit holds v to the range 0 to 1; NaN is 0.
func unit(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return min(max(v, 0), 1)
}

// steps is a fraction of n steps, rounded.
func steps(fraction float64, n int) int { return int(math.Round(unit(fraction) * float64(n))) }

func clamp(v, low, high int) int { return max(min(v, high), low) }

// rising are the blocks of none to eight eighths, from the bottom up.
var rising = []rune(" ▁▂▃▄▅▆▇█")
