package geo

import "math"

// Grid is a north-up block of square cells. Cell i is at row i/Width, counted
// from the north, and column i%Width.
type Grid struct {
	EPSG   int     `json:"epsg"`
	West   float64 `json:"west"`  // easting of the left edge, m
	North  float64 `json:"north"` // northing of the top edge, m
	Cell   float64 `json:"cell"`  // side of a cell, m
	Width  int     `json:"width"`
	Height int     `json:"height"`
}

// Cells is the number of cells.
func (g Grid) Cells() int { return g.Width * g.Height }

// Centre is the middle of cell i.
func (g Grid) Centre(i int) XY {
	return XY{X: g.West + (float64(i%g.Width)+0.5)*g.Cell, Y: g.North - (float64(i/g.Width)+0.5)*g.Cell}
}

// Index returns the cell that holds p, and false if p is outside or NaN. A cell
// owns its west and north edges.
func (g Grid) Index(p XY) (int, bool) {
	c := g.inCells(p)
	if c.X >= 0 && c.X < float64(g.Width) && c.Y >= 0 && c.Y < float64(g.Height) {
		return int(c.Y)*g.Width + int(c.X), true
	}
	return 0, false
}

// inCells gives p as a fractional column and row.
func (g Grid) inCells(p XY) XY {
	return XY{X: (p.X - g.West) / g.Cell, Y: (g.North - p.Y) / g.Cell}
}

// Transform is the geotransform in GDAL's order.
func (g Grid) Transform() [6]float64 {
	return [6]float64{g.West, g.Cell, 0, g.North, 0, -g.Cell}
}

// Subdivide returns the grid over the same ground with each cell cut k by k.
func (g Grid) Subdivide(k int) Grid {
	g.Cell /= float64(k)
	g.Width *= k
	g.Height *= k
	return g
}

// Project gives p in the grid's system, or NaN if ByEPSG does not know it.
func (g Grid) Project(p LatLon) XY {
	projection, ok := ByEPSG(g.EPSG)
	if !ok {
		return XY{X: math.NaN(), Y: math.NaN()}
	}
	return projection.Forward(p)
}

// Unproject undoes Project.
func (g Grid) Unproject(p XY) LatLon {
	projection, ok := ByEPSG(g.EPSG)
	if !ok {
		return LatLon{Lat: math.NaN(), Lon: math.NaN()}
	}
	return projection.Inverse(p)
}
