package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/intutic/evalrun/report/term/theme"
)

// Frame is one picture of the screen, with what the mouse does on it.
type Frame struct {
	rows []string
	// filled is how far each row has been drawn from the left.
	filled []int
	zones  []zone
}

// Pointer is a click, or with Wheel other than 0 a scroll, at a cell of its zone.
type Pointer struct{ X, Y, Wheel int }

type zone struct {
	Rect
	act func(Pointer)
}

// NewFrame starts an empty picture.
func NewFrame(height int) *Frame {
	return &Frame{rows: make([]string, height), filled: make([]int, height)}
}

// Put draws lines into r, cut or padded to fill it, over whatever is there.
func (f *Frame) Put(r Rect, lines ...string) {
	for y := r.Y; y < min(r.Y+r.H, len(f.rows)); y++ {
		line := ""
		if y-r.Y < len(lines) {
			line = lines[y-r.Y]
		}
		f.put(r.X, y, r.W, Fit(line, r.W))
	}
}

func (f *Frame) put(x, y, width int, line string) {
	if row := f.rows[y]; x >= f.filled[y] {
		f.rows[y] = row + Spaces(x-f.filled[y]) + line
	} else {
		// A wide character that the new text covers in part goes altogether.
		left, right := ansi.Truncate(row, x, ""), ansi.TruncateLeft(row, x+width, "")
		if Width(right) > max(0, f.filled[y]-x-width) {
			right = " " + ansi.TruncateLeft(row, x+width+1, "")
		}
		f.rows[y] = Fit(left, x) + line + right
	}
	f.filled[y] = max(f.filled[y], x+width)
}

// Box is a pane. Title and Note stand in its top border, and Foot in the bottom one.
type Box struct {
	Title, Note, Foot string
	Focus             bool
	// Uncounted keeps a long list from giving its cursor's place as the Foot.
	Uncounted bool
	Lines     []string
}

// Box draws a pane.
func (f *Frame) Box(r Rect, b Box) {
	if r.W < 6 || r.H < 2 {
		return
	}
	border := theme.Border
	if b.Focus {
		border = theme.Focus
	}
	edge := func(corners []string, left, right string) string {
		left = padded(left, r.W-2)
		right = padded(right, r.W-2)
		if Width(left)+Width(right) > r.W-2 {
			right = ""
		}
		return border.Render(corners[0]) + left + border.Render(strings.Repeat("─", r.W-2-Width(left)-Width(right))) +
			right + border.Render(corners[1])
	}
	f.put(r.X, r.Y, r.W, edge([]string{"╭", "╮"}, b.Title, b.Note))
	side := border.Render("│")
	for i := range r.H - 2 {
		line := ""
		if i < len(b.Lines) {
			line = b.Lines[i]
		}
		f.put(r.X, r.Y+1+i, r.W, side+" "+Fit(line, r.W-4)+" "+side)
	}
	f.put(r.X, r.Y+r.H-1, r.W, edge([]string{"╰", "╯"}, "", b.Foot))
}

func padded(text string, width int) string {
	if Width(text) == 0 {
		return ""
	}
	return " " + Cut(text, width-2) + " "
}

// Dim fades what has been drawn in r and takes the mouse from the whole frame, for a dialog.
func (f *Frame) Dim(r Rect) {
	for y := r.Y; y < r.Y+r.H; y++ {
		f.rows[y] = theme.Border.Render(ansi.Strip(f.rows[y]))
	}
	f.zones = nil
}

// On gives the mouse something to do in r.
func (f *Frame) On(r Rect, act func(Pointer)) { f.zones = append(f.zones, zone{r, act}) }

// OnClick is On for a button.
func (f *Frame) OnClick(r Rect, act func()) {
	f.On(r, func(p Pointer) {
		if p.Wheel == 0 {
			act()
		}
	})
}

// Point acts on the uppermost zone under the pointer.
func (f *Frame) Point(p Pointer) {
	for _, z := range slices.Backward(f.zones) {
		if z.holds(p.X, p.Y) {
			z.act(Pointer{p.X - z.X, p.Y - z.Y, p.Wheel})
			return
		}
	}
}

func (f *Frame) String() string { return strings.Join(f.rows, "\n") }
