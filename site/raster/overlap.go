package raster

import (
	"image"
	"math"

	"reefnode/site/geo"
)

// sliver is the area, in pixels, below which an overlap is rounding error.
const sliver = 1e-13

// overlaps lists, for a run of cells in one row, the pixels that each overlaps.
// It is worked out once and applied to every band.
type overlaps struct {
	cells   []cellOverlap
	pixels  []pixelOverlap
	scratch []float64
}

type cellOverlap struct {
	end    int     // its pixels follow those of the cell before, up to here
	area   float64 // in pixels
	inside bool    // the raster covers all of it
}

type pixelOverlap struct {
	index int // in the window
	area  float64
}

// span is the extent of a cell along one axis of an upright raster.
type span struct {
	lo, hi     float64
	first, end int // the pixels that it enters, within the window
	inside     bool
}

// newSpan makes the span from a to b, in a window from pixel first to end.
func newSpan(a, b float64, first, end int) span {
	s := span{lo: min(a, b), hi: max(a, b)}
	s.first = int(max(float64(first), min(math.Floor(s.lo), float64(end))))
	s.end = int(max(float64(first), min(math.Ceil(s.hi), float64(end))))
	s.inside = s.lo >= float64(first) && s.hi <= float64(end)
	return s
}

// length is how much of pixel i the span covers.
func (s span) length(i int) float64 {
	lo, hi := float64(i), float64(i+1)
	if s.lo > lo {
		lo = s.lo
	}
	if s.hi < hi {
		hi = s.hi
	}
	return hi - lo
}

// side is a span, with how much of each of its pixels it covers.
type side struct {
	span
	lengths []float64
}

// measured works out a span's lengths at the end of *storage.
func (s span) measured(storage *[]float64) side {
	from := len(*storage)
	for i := s.first; i < s.end; i++ {
		*storage = append(*storage, s.length(i))
	}
	return side{s, (*storage)[from:]}
}

// addBox adds a cell whose sides run along the raster's.
func (o *overlaps) addBox(w *window, x, y *side) {
	pixels, start := o.pixels, w.offset(x.first, y.first)
	for _, height := range y.lengths {
		for column, width := range x.lengths {
			pixels = append(pixels, pixelOverlap{start + column, height * width})
		}
		start += w.stride
	}
	o.pixels = pixels
	o.cells = append(o.cells, cellOverlap{len(o.pixels), (x.hi - x.lo) * (y.hi - y.lo), x.inside && y.inside})
}

// addQuad adds a cell with any four corners, in order. By Green's theorem its
// area within a pixel is the sum over its edges of the signed area to their right.
func (o *overlaps) addQuad(w *window, q [4]geo.XY) {
	around := pixelsAround(q[:])
	box := around.Intersect(w.Rectangle)
	o.scratch = resize(o.scratch, box.Dx()*box.Dy())
	clear(o.scratch)
	for i, a := range q {
		if !box.Empty() {
			sweepEdge(o.scratch, box, a, q[(i+1)%4])
		}
	}
	for row := range box.Dy() {
		start := w.offset(box.Min.X, box.Min.Y+row)
		for column, area := range o.scratch[row*box.Dx():][:box.Dx()] {
			if area = math.Abs(area); area > sliver {
				o.pixels = append(o.pixels, pixelOverlap{start + column, area})
			}
		}
	}
	area := math.Abs((q[2].X-q[0].X)*(q[3].Y-q[1].Y)-(q[3].X-q[1].X)*(q[2].Y-q[0].Y)) / 2
	o.cells = append(o.cells, cellOverlap{len(o.pixels), area, box == around})
}

// sweepEdge adds to each pixel of box the area that lies right of an edge, with
// the sign of the edge's direction.
func sweepEdge(areas []float64, box image.Rectangle, a, b geo.XY) {
	if a.Y == b.Y {
		return
	}
	sign := 1.0
	if a.Y > b.Y {
		a, b, sign = b, a, -1
	}
	slope := (b.X - a.X) / (b.Y - a.Y)
	rows := newSpan(a.Y, b.Y, box.Min.Y, box.Max.Y)
	for row := rows.first; row < rows.end; row++ {
		height := rows.length(row)
		left := a.X + slope*(max(a.Y, float64(row))-a.Y) - float64(box.Min.X)
		right := left + slope*height
		if left > right {
			left, right = right, left
		}
		line := areas[(row-box.Min.Y)*box.Dx():][:box.Dx()]
		for column := range line {
			line[column] += sign * height * meanRamp(float64(column+1)-right, float64(column+1)-left)
		}
	}
}

// meanRamp is the mean of clamp(t, 0, 1) for t from lo to hi.
func meanRamp(lo, hi float64) float64 {
	switch {
	case hi <= 0:
		return 0
	case lo >= 1:
		return 1
	case lo >= 0 && hi <= 1:
		return (lo + hi) / 2
	}
	a, b := max(lo, 0), min(hi, 1)
	return ((b-a)*(a+b)/2 + (hi - b)) / (hi - lo)
}
