package planner

import (
	"math"

	"reefnode/site/geo"
)

// walk cuts a way into pieces no longer than stride, and visits the middle of each.
func walk(from geo.XY, way []geo.XY, stride float64, visit func(middle geo.XY, length float64)) {
	for _, to := range way {
		length, heading := from.Distance(to), Heading(from, to)
		pieces := math.Ceil(length / stride)
		for i := 0.5; i < pieces; i++ {
			visit(along(from, heading, length*i/pieces), length/pieces)
		}
		from = to
	}
}

// passes is walk, with the cuts at the edges of a grid's cells.
func passes(g geo.Grid, from geo.XY, way []geo.XY, visit func(middle geo.XY, length float64)) {
	// edges returns the distance along a leg to the first edge, and between edges.
	edges := func(offset, heading float64) (first, pitch float64) {
		if heading == 0 {
			return math.Inf(1), 0
		}
		edge := math.Floor(offset / g.Cell)
		if heading > 0 {
			edge++
		}
		return (edge*g.Cell - offset) / heading, g.Cell / math.Abs(heading)
	}
	for _, to := range way {
		length, heading := from.Distance(to), Heading(from, to)
		x, xPitch := edges(from.X-g.West, heading.X)
		y, yPitch := edges(from.Y-g.North, heading.Y)
		for done := 0.0; done < length; {
			end := min(x, y, length)
			if end-done > 1e-6 {
				visit(along(from, heading, (done+end)/2), end-done)
			}
			if done = end; x < y {
				x += xPitch
			} else {
				y += yPitch
			}
		}
		from = to
	}
}
