package raster

import (
	"image"
	"math"

	"reefnode/site/geo"
)

const (
	// meshSpacing is the distance in metres between points that are projected
	// exactly. Between them, interpolation errs by about spacing²/8R = 0.2 mm
	// times the tangent of the latitude.
	meshSpacing = 100

	// meshError bounds that error generously, in metres.
	meshError = 0.01

	// touching is the overlap, in pixels, that is put down to rounding.
	touching = 1e-6
)

// mesh maps a grid's fractional columns and rows to a raster's, by bilinear
// interpolation between nodes.
type mesh struct {
	nodes        []geo.XY
	across, down int     // nodes
	step         int     // cells between nodes
	doubt        float64 // bound on the error, in cells
	upright      bool    // columns map to columns and rows to rows
}

func (f *File) newMesh(g geo.Grid) (*mesh, error) {
	zone, err := f.zone(g.EPSG)
	if err != nil {
		return nil, err
	}
	affine := zone == f.projection
	m := &mesh{step: max(g.Width, g.Height), upright: affine && f.Transform[2] == 0 && f.Transform[4] == 0}
	if !affine {
		m.step = int(max(1, min(float64(m.step), meshSpacing/g.Cell)))
		m.doubt = meshError / g.Cell * max(1, g.Cell*g.Cell/(meshSpacing*meshSpacing))
	}
	m.across, m.down = ceilDiv(g.Width, m.step)+1, ceilDiv(g.Height, m.step)+1
	for row := range m.down {
		for column := range m.across {
			m.nodes = append(m.nodes, geo.XY{X: g.West + float64(column*m.step)*g.Cell, Y: g.North - float64(row*m.step)*g.Cell})
		}
	}
	if !affine {
		if err := f.reproject(m.nodes, zone); err != nil {
			return nil, err
		}
	}
	for i, p := range m.nodes {
		m.nodes[i] = f.toPixel(p)
	}
	return m, nil
}

// at maps one point, which may lie a little outside the grid.
func (m *mesh) at(x, y float64) geo.XY {
	x, y = x/float64(m.step), y/float64(m.step)
	column, row := max(0, min(int(x), m.across-2)), max(0, min(int(y), m.down-2))
	x, y = x-float64(column), y-float64(row)
	i := row*m.across + column
	p := between(between(m.nodes[i], m.nodes[i+1], x), between(m.nodes[i+m.across], m.nodes[i+m.across+1], x), y)
	return geo.XY{X: snap(p.X), Y: snap(p.Y)}
}

func between(a, b geo.XY, t float64) geo.XY {
	return geo.XY{X: a.X + t*(b.X-a.X), Y: a.Y + t*(b.Y-a.Y)}
}

// snap moves a coordinate that merely touches a pixel's edge onto it.
func snap(v float64) float64 {
	if edge := math.RoundToEven(v); math.Abs(v-edge) < touching {
		return edge
	}
	return v
}

// under returns the pixels beneath a block of cells grown by margin cells. A
// piecewise bilinear map has its extremes where the block's edges and the lines
// of nodes cross.
func (m *mesh) under(cells image.Rectangle, margin float64) image.Rectangle {
	lines := func(first, end int) []float64 {
		at := []float64{float64(first) - margin, float64(end) + margin}
		for line := ceilDiv(first, m.step) * m.step; line <= end; line += m.step {
			at = append(at, float64(line))
		}
		return at
	}
	var points []geo.XY
	columns := lines(cells.Min.X, cells.Max.X)
	for _, y := range lines(cells.Min.Y, cells.Max.Y) {
		for _, x := range columns {
			if p := m.at(x, y); !math.IsNaN(p.X + p.Y) {
				points = append(points, p)
			}
		}
	}
	return pixelsAround(points)
}

// pixelsAround returns the smallest block of pixels that holds the points. It is
// empty if there are none or one is NaN.
func pixelsAround(points []geo.XY) image.Rectangle {
	lo, hi := geo.Bounds(points)
	if !(lo.X <= hi.X && lo.Y <= hi.Y) {
		return image.Rectangle{}
	}
	whole := func(v float64) int { return int(max(-1, min(v, maxSide+1))) }
	return image.Rect(whole(math.Floor(lo.X)), whole(math.Floor(lo.Y)), whole(math.Ceil(hi.X)), whole(math.Ceil(hi.Y)))
}

// shift reports whether cells and pixels coincide, and the pixel of cell 0.
func (m *mesh) shift() (image.Point, bool) {
	n := float64(m.step)
	a, b := m.at(0, 0), m.at(n, n)
	origin := image.Pt(int(a.X), int(a.Y))
	return origin, m.upright && a == geo.XY{X: float64(origin.X), Y: float64(origin.Y)} && b == geo.XY{X: a.X + n, Y: a.Y + n}
}
