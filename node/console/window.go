package console

import (
	"math"

	"reefnode/site/geo"
)

const (
	// mostPixels bounds the cells that are predicted for a layer, on a site of any size.
	mostPixels = 200 * 200
	// longestSide is the most that package picture draws without thinning.
	longestSide = 1000
)

// window is the part of the grid that a layer covers: blocks of step × step
// cells, each shown by the cell in its middle.
type window struct{ column, row, columns, rows, step int }

// windowOver returns the finest window that covers the grid between two corners.
// A grid that is small enough is always covered whole, so that panning is free.
func windowOver(g geo.Grid, northWest, southEast geo.XY) window {
	span := func(from, to float64, cells int) (int, int) {
		if g.Cells() <= mostPixels && max(g.Width, g.Height) <= longestSide || !(from < to) {
			return 0, cells
		}
		first := int(max(0, min(from/g.Cell, float64(cells-1))))
		return first, int(max(float64(first+1), min(math.Ceil(to/g.Cell), float64(cells))))
	}
	left, right := span(northWest.X-g.West, southEast.X-g.West, g.Width)
	top, bottom := span(g.North-northWest.Y, g.North-southEast.Y, g.Height)
	for step := 1; ; step++ {
		w := window{left / step * step, top / step * step, (right-1)/step - left/step + 1, (bottom-1)/step - top/step + 1, step}
		if w.columns*w.rows <= mostPixels && max(w.columns, w.rows) <= longestSide {
			return w
		}
	}
}

// cells lists the cell that each pixel shows.
func (w window) cells(g geo.Grid) []int {
	cells := make([]int, 0, w.columns*w.rows)
	for y := range w.rows {
		for x := range w.columns {
			cells = append(cells, min(w.row+y*w.step+w.step/2, g.Height-1)*g.Width+min(w.column+x*w.step+w.step/2, g.Width-1))
		}
	}
	return cells
}

// grid returns the window's pixels as a grid of their own.
func (w window) grid(g geo.Grid) geo.Grid {
	g.West, g.North = g.West+float64(w.column)*g.Cell, g.North-float64(w.row)*g.Cell
	g.Width, g.Height, g.Cell = w.columns, w.rows, float64(w.step)*g.Cell
	return g
}
