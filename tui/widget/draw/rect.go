// Package draw lays text out in cells: rectangles, boxes, lists and what a click lands on.
// It is not public API.
package draw

// Rect is an area of the screen, in cells.
type Rect struct{ X, Y, W, H int }

// Top cuts n rows off the top.
func (r Rect) Top(n int) (top, rest Rect) {
	n = max(0, min(n, r.H))
	return Rect{r.X, r.Y, r.W, n}, Rect{r.X, r.Y + n, r.W, r.H - n}
}

// Bottom cuts n rows off the bottom.
func (r Rect) Bottom(n int) (rest, bottom Rect) { return r.Top(r.H - n) }

// Left cuts n columns off the left.
func (r Rect) Left(n int) (left, rest Rect) {
	n = max(0, min(n, r.W))
	return Rect{r.X, r.Y, n, r.H}, Rect{r.X + n, r.Y, r.W - n, r.H}
}

// Right cuts n columns off the right.
func (r Rect) Right(n int) (rest, right Rect) { return r.Left(r.W - n) }

// Inner is what a box leaves of r: its border, and a column of air on each side.
func (r Rect) Inner() Rect { return Rect{r.X + 2, r.Y + 1, max(0, r.W-4), max(0, r.H-2)} }

// Wide reports whether two panes of text fit side by side.
func (r Rect) Wide() bool { return r.W >= 110 }

// Pair splits r for a list and its detail: side by side where they fit, and otherwise stacked,
// with rows for the list.
func (r Rect) Pair(rows int) (list, detail Rect) {
	if r.Wide() {
		return r.Left(r.W * 9 / 20)
	}
	return r.Top(rows)
}

// Centre is an area of at most that size in the middle of r.
func (r Rect) Centre(w, h int) Rect {
	w, h = min(w, r.W), min(h, r.H)
	return Rect{r.X + (r.W-w)/2, r.Y + (r.H-h)/2, w, h}
}

func (r Rect) holds(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }
