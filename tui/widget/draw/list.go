package draw

import (
	"fmt"
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
)

// List is a cursor over rows, of which only the visible ones are drawn.
type List struct {
	Cursor int
	Len    int
	// top and height are the window as last drawn.
	top, height int
}

// Move moves the cursor, and keeps it on a row.
func (l *List) Move(by int) { l.Cursor = max(0, min(l.Cursor+by, l.Len-1)) }

// Resize says how many rows there are now.
func (l *List) Resize(n int) {
	l.Len = n
	l.Move(0)
}

// Page is how many rows were last visible.
func (l *List) Page() int { return max(1, l.height) }

// Draw puts the list in a box, below the box's own lines.
func (l *List) Draw(f *Frame, r Rect, b Box, row func(i, width int) string) {
	_, area := r.Inner().Top(len(b.Lines))
	l.height = area.H
	// A few rows stay visible on both sides of the cursor.
	margin := min(3, (l.height-1)/2)
	l.top = max(0, min(max(l.top, l.Cursor+margin+1-l.height), l.Cursor-margin, l.Len-l.height))
	for i := l.top; i < min(l.Len, l.top+l.height); i++ {
		line := " " + row(i, area.W-1)
		if i == l.Cursor {
			line = highlight(Fit(theme.Focus.Render("▸")+line[1:], area.W))
		}
		b.Lines = append(b.Lines, line)
	}
	if b.Foot == "" && !b.Uncounted && l.Len > l.height {
		b.Foot = Faint(fmt.Sprintf("%d of %d", l.Cursor+1, l.Len))
	}
	f.Box(r, b)
	f.On(area, l.Point)
}

// Point scrolls, or puts the cursor on the row that was clicked.
func (l *List) Point(p Pointer) {
	if p.Wheel != 0 {
		l.Move(p.Wheel)
	} else if l.top+p.Y < l.Len {
		l.Cursor = l.top + p.Y
	}
}

// highlight keeps the selection's background on through the resets of the styles within a line.
func highlight(line string) string {
	on, off, _ := strings.Cut(theme.Selected.Render("|"), "|")
	if off == "" {
		return line
	}
	return on + strings.ReplaceAll(line, off, off+on) + off
}
