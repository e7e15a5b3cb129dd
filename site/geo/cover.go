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
// polygons, and wholly outside the keep-outs. A cell that an edge enters is left
// out, so a hole or an inlet thinner than a cell excludes every cell it crosses.
func (a *Area) Covers(g Grid) []bool {
	if a.Shared {
		covered := (&Area{KeepOuts: a.KeepOuts}).Covers(g)
		for i := range a.Polygons {
			for cell, inside := range (&Area{Polygons: a.Polygons[i : i+1]}).Covers(g) {
				covered[cell] = covered[cell] && inside
			}
		}
		return covered
	}
	covered, inside := slices.Repeat([]bool{len(a.Polygons) == 0}, g.Cells()), make([]bool, g.Cells())
	for _, polygon := range a.Polygons {
		runs := polygon.fill(inside, g)
		polygon.clearEdges(inside, g)
		for _, run := range runs {
			for cell := run[0]; cell < run[1]; cell++ {
				covered[cell] = covered[cell] || inside[cell]
			}
		}
	}
	joinSeam(covered, g, a.Polygons)
	for _, polygon := range a.KeepOuts {
		for _, run := range polygon.fill(inside, g) {
			for cell := run[0]; cell < run[1]; cell++ {
				covered[cell] = covered[cell] && !inside[cell]
			}
		}
		polygon.clearEdges(covered, g)
	}
	return covered
}

// fill returns the runs of cells whose centres the outer ring encloses, and sets
// those cells to whether their centres are outside the holes.
func (p Polygon) fill(inside []bool, g Grid) (outer [][2]int) {
	// Each ring is filled on its own so that overlapping holes do not cancel.
	for i, ring := range p {
		runs := interior(ring.project(g.cellsAt), g)
		for _, run := range runs {
			for cell := run[0]; cell < run[1]; cell++ {
				inside[cell] = i == 0
			}
		}
		if i == 0 {
			outer = runs
		}
	}
	return outer
}

func (p Polygon) clearEdges(cells []bool, g Grid) {
	for _, ring := range p {
		for i := range ring {
			ring.clearEdge(i, cells, g)
		}
	}
}

// clearEdge unsets every cell that edge i enters.
func (r Ring) clearEdge(i int, cells []bool, g Grid) {
	points := append(r.appendEdge(nil, i, g.cellsAt), g.cellsAt(r[(i+1)%len(r)]))
	for j, to := range points[1:] {
		clearAlong(cells, g, points[j], to)
	}
}

func (g Grid) cellsAt(p LatLon) XY { return g.inCells(g.Project(p)) }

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
