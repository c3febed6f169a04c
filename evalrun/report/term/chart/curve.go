package chart

import (
	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/stats"
)

// Curve draws a ROC curve in braille. Given room, it adds axes and the dotted diagonal of chance.
func Curve(points []stats.Point, width, height int) []string {
	p := plot{canvas: newCanvas(width, height), width: width, height: height}
	if width >= 14 && height >= 5 {
		p.left, p.width, p.height = 2, width-2, height-1
		p.axes()
		for x := 0; x < 2*p.width; x += 4 {
			p.dot(x, steps(float64(x)/float64(2*p.width-1), 4*p.height-1), &theme.Border)
		}
	}
	for i, to := range points {
		p.line(points[max(i-1, 0)], to)
	}
	return p.lines()
}

// plot is the part of a canvas that takes dots, two across and four up in each cell.
type plot struct {
	canvas
	left, width, height int
}

func (p plot) axes() {
	for y := range p.height {
		p.set(1, y, '│', &theme.Border)
	}
	p.set(1, p.height, '╰', &theme.Border)
	for x := range p.width {
		p.set(p.left+x, p.height, '─', &theme.Border)
	}
	p.set(0, 0, '1', &theme.Faint)
	p.set(0, p.height, '0', &theme.Faint)
	p.text(p.width, p.height, " 1", &theme.Faint)
}

func (p plot) line(from, to stats.Point) {
	x, y := steps(from.X, 2*p.width-1), steps(from.Y, 4*p.height-1)
	dx, dy := steps(to.X, 2*p.width-1)-x, steps(to.Y, 4*p.height-1)-y
	n := max(dx, -dx, dy, -dy, 1)
	for i := range n + 1 {
		along := float64(i) / float64(n)
		p.dot(x+steps(along, dx), y+steps(along, dy), &theme.Focus)
	}
}

const blankBraille = '\u2800'

// brailleDots are a cell's bits by column, then by row from the bottom.
var brailleDots = [2][4]rune{{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}}

// dot counts from the bottom left. A cell has one colour, so a dot clears those of another style.
func (p plot) dot(x, y int, style *lipgloss.Style) {
	if x < 0 || y < 0 || x >= 2*p.width || y >= 4*p.height {
		return
	}
	c := &p.canvas[p.height-1-y/4][p.left+x/2]
	if c.style != style {
		*c = cell{blankBraille, style}
	}
	c.glyph |= brailleDots[x%2][y%4]
}
