package geo

import (
	"fmt"
	"math"
)

// maxEdge is the longest piece of an edge, in degrees, that is taken to be
// straight once projected. At 0.001 (110 m) it strays by under a millimetre.
const maxEdge = 0.001

// maxOutline bounds an area's total edge length in degrees, and so the memory
// that its projected outline takes.
const maxOutline = 4000

// Ring is a closed line; its last position need not repeat its first. Edges are
// straight in latitude and longitude and take the short way round the Earth.
type Ring []LatLon

// Polygon is an outer ring followed by its holes.
type Polygon []Ring

// Area is the union of its polygons, less its keep-outs. With no polygons it is
// everywhere else.
type Area struct {
	Polygons []Polygon
	KeepOuts []Polygon
	// Shared makes it only what all the polygons share, as for ArduPilot's fences.
	Shared bool
	// Notes say how its files were understood, for the user to check.
	Notes []string
}

// check refuses polygons that are not on the Earth, or too long to project.
func check(polygons []Polygon) error {
	length := 0.0
	for i, polygon := range polygons {
		if len(polygon) == 0 {
			return fmt.Errorf("polygon %d is empty", i+1)
		}
		for _, ring := range polygon {
			if n := len(ring); n < 3 || n == 3 && ring[0] == ring[2] {
				return fmt.Errorf("polygon %d has a ring of fewer than three corners", i+1)
			}
			for j, p := range ring {
				if err := p.Check(); err != nil {
					return fmt.Errorf("polygon %d: %w", i+1, err)
				}
				length += math.Hypot(ring.edge(j))
			}
		}
	}
	if length > maxOutline {
		return fmt.Errorf("its edges total %.0f degrees; the limit is %d", length, maxOutline)
	}
	return nil
}

// Bounds returns the corners of the box around the area in p's system.
func (a *Area) Bounds(p Projection) (lo, hi XY) {
	var points []XY
	for _, polygon := range a.Polygons {
		points = append(points, polygon[0].project(p.Forward)...)
	}
	return Bounds(points)
}

// Strays counts the keep-outs that lie wholly off a grid, as those with a slip in
// their coordinates do.
func (a *Area) Strays(g Grid) (n int) {
	for _, polygon := range a.KeepOuts {
		if lo, hi := Bounds(polygon[0].project(g.cellsAt)); !(hi.X > 0 && hi.Y > 0 && lo.X < float64(g.Width) && lo.Y < float64(g.Height)) {
			n++
		}
	}
	return n
}

// Bounds returns the corners of the box around points.
func Bounds(points []XY) (lo, hi XY) {
	lo, hi = XY{X: math.Inf(1), Y: math.Inf(1)}, XY{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, p := range points {
		lo = XY{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}
		hi = XY{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	return lo, hi
}

// edge is the step in degrees from corner i to the next.
func (r Ring) edge(i int) (north, east float64) {
	next := r[(i+1)%len(r)]
	return next.Lat - r[i].Lat, wrap(next.Lon - r[i].Lon)
}

// project cuts long edges, which curve on a map, and projects the pieces.
func (r Ring) project(forward func(LatLon) XY) []XY {
	points := make([]XY, 0, len(r))
	for i := range r {
		points = r.appendEdge(points, i, forward)
	}
	return points
}

// appendEdge adds the start of each piece of edge i.
func (r Ring) appendEdge(points []XY, i int, forward func(LatLon) XY) []XY {
	north, east := r.edge(i)
	pieces := max(1, math.Ceil(math.Hypot(north, east)/maxEdge))
	for k := range int(pieces) {
		t := float64(k) / pieces
		points = append(points, forward(LatLon{Lat: r[i].Lat + t*north, Lon: r[i].Lon + t*east}))
	}
	return points
}
