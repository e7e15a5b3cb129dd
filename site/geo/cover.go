package geo

import (
	"cmp"
	"math"
	"slices"
)

// grazing is how far, in cells, an edge may enter a cell without cutting it. It
// lets a boundary drawn along cell edges survive the trip through degrees.
const grazing = 1e-3

// Covers reports for each cell of g whether it lies wholly inside one of the
// polygons. A cell that any of that polygon's edges enters is left out, so a
// hole or an inlet thinner than a cell still excludes every cell it crosses.
func (a *Area) Covers(g Grid) []bool {
	covered := make([]bool, g.Cells())
	inside := make([]bool, g.Cells())
	toCells := func(p LatLon) XY { return g.inCells(g.Project(p)) }
	for _, polygon := range a.Polygons {
		var filled [][2]int
		for i, ring := range polygon {
			outline := ring.project(toCells)
			// Each ring is filled on its own so that overlapping holes do not cancel.
			for _, run := range interior(outline, g) {
				for cell := run[0]; cell < run[1]; cell++ {
					inside[cell] = i == 0
				}
				if i == 0 {
					filled = append(filled, run)
				}
			}
			for j, from := range outline {
				clearAlong(inside, g, from, outline[(j+1)%len(outline)])
			}
		}
		for _, run := range filled {
			for cell := run[0]; cell < run[1]; cell++ {
				covered[cell] = covered[cell] || inside[cell]
			}
		}
	}
	return covered
}

// interior returns the runs [first, end) of cells whose centres a ring encloses,
// by the even-odd rule. The ring is in fractional columns and rows.
func interior(ring []XY, g Grid) [][2]int {
	type crossing struct{ row, column int }
	var crossings []crossing
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		if a.Y > b.Y {
			a, b = b, a
		}
		for row, end := clamp(math.Ceil(a.Y-0.5), g.Height), clamp(math.Ceil(b.Y-0.5), g.Height); row < end; row++ {
			x := a.X + (float64(row)+0.5-a.Y)/(b.Y-a.Y)*(b.X-a.X)
			crossings = append(crossings, crossing{row, clamp(math.Ceil(x-0.5), g.Width)})
		}
	}
	slices.SortFunc(crossings, func(a, b crossing) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	var runs [][2]int
	for i := 0; i+1 < len(crossings); i += 2 {
		start := crossings[i].row * g.Width
		runs = append(runs, [2]int{start + crossings[i].column, start + crossings[i+1].column})
	}
	return runs
}

// clearAlong unsets every cell that the edge from a to b enters.
func clearAlong(cells []bool, g Grid, a, b XY) {
	if a.Y > b.Y {
		a, b = b, a
	}
	for row, end := entered(a.Y, b.Y, g.Height); row < end; row++ {
		x0, x1 := a.X, b.X
		if a.Y < b.Y {
			slope := (b.X - a.X) / (b.Y - a.Y)
			x0 = a.X + slope*(max(a.Y, float64(row)+grazing)-a.Y)
			x1 = a.X + slope*(min(b.Y, float64(row+1)-grazing)-a.Y)
		}
		if first, last := entered(min(x0, x1), max(x0, x1), g.Width); first < last {
			clear(cells[row*g.Width+first : row*g.Width+last])
		}
	}
}

// entered returns those of n rows or columns, [first, end), that lo to hi enters.
func entered(lo, hi float64, n int) (first, end int) {
	return clamp(math.Floor(lo+grazing), n), clamp(math.Ceil(hi-grazing), n)
}

// clamp converts v to an integer from 0 to n; NaN gives 0.
func clamp(v float64, n int) int {
	if v > 0 {
		return int(min(v, float64(n)))
	}
	return 0
}
