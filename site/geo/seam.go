package geo

import (
	"cmp"
	"math"
	"slices"
)

// GeoJSON and most GIS programs cut a polygon in two at the antimeridian, with
// one half ending at 180 degrees and the other at -180.

// span is a range of latitudes.
type span struct{ south, north float64 }

// alongSeam returns the span of an edge that runs along the antimeridian, and
// the side that it is on: 0 for 180 degrees, 1 for -180.
func (r Ring) alongSeam(i int) (s span, side int, along bool) {
	a, b := r[i], r[(i+1)%len(r)]
	if a.Lon < 0 {
		side = 1
	}
	return span{min(a.Lat, b.Lat), max(a.Lat, b.Lat)}, side, math.Abs(a.Lon) > 180-1e-9 && math.Abs(a.Lon-b.Lon) < 1e-9
}

// joinSeam sets the cells that straddle the antimeridian and lie wholly within
// the halves taken together.
func joinSeam(covered []bool, g Grid, polygons []Polygon) {
	var halves []Polygon
	var sides [2][]span
	for _, polygon := range polygons {
		before := len(sides[0]) + len(sides[1])
		for i := range polygon[0] {
			if s, side, along := polygon[0].alongSeam(i); along {
				sides[side] = append(sides[side], s)
			}
		}
		if len(sides[0])+len(sides[1]) > before {
			halves = append(halves, polygon)
		}
	}
	if sides[0] == nil || sides[1] == nil {
		return
	}
	sides[0], sides[1] = merged(sides[0]), merged(sides[1])
	inside, scratch := make([]bool, g.Cells()), make([]bool, g.Cells())
	for _, polygon := range halves {
		for _, run := range polygon.fill(scratch, g) {
			for cell := run[0]; cell < run[1]; cell++ {
				inside[cell] = inside[cell] || scratch[cell]
			}
		}
	}
	for _, polygon := range halves {
		polygon[1:].clearEdges(inside, g)
		for i := range polygon[0] {
			if s, side, along := polygon[0].alongSeam(i); !along || !slices.ContainsFunc(sides[1-side], s.within) {
				polygon[0].clearEdge(i, inside, g)
			}
		}
	}
	for cell, in := range inside {
		covered[cell] = covered[cell] || in
	}
}

// seamSlack is a decimetre, in degrees: the halves' corners may be rounded apart.
const seamSlack = 1e-6

func (s span) within(other span) bool {
	return s.south > other.south-seamSlack && s.north < other.north+seamSlack
}

func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.south, b.south) })
	out := spans[:1]
	for _, s := range spans[1:] {
		if last := &out[len(out)-1]; s.south < last.north+seamSlack {
			last.north = max(last.north, s.north)
		} else {
			out = append(out, s)
		}
	}
	return out
}
