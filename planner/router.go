package planner

import (
	"math"

	"reefnode/site"
	"reefnode/site/geo"
)

// router finds ways across a chart. It moves between the centres of open
// cells, those a whole margin clear of every hazard, and then cuts the corners.
type router struct {
	chart *site.Chart
	open  []bool
}

func newRouter(c *site.Chart) *router {
	r := &router{c, make([]bool, c.Grid.Cells())}
	for i := range r.open {
		if c.Navigable(i) {
			centre := c.Grid.Centre(i)
			r.open[i] = c.Clear(centre, centre, c.Margin)
		}
	}
	return r
}

// entry returns the nearest open cell that the chart lets a vehicle at p reach.
func (r *router) entry(p geo.XY) (int, bool) {
	g := r.chart.Grid
	home, ok := g.Index(p)
	if !ok {
		return 0, false
	}
	best, least := -1, math.Inf(1)
	// Cells in ring k are at least k − 1 cells away.
	for ring := 0; float64(ring-1)*g.Cell < min(least, r.chart.WayBackLimit()); ring++ {
		for y := max(0, home/g.Width-ring); y <= min(g.Height-1, home/g.Width+ring); y++ {
			for x := max(0, home%g.Width-ring); x <= min(g.Width-1, home%g.Width+ring); x++ {
				i := y*g.Width + x
				if d := p.Distance(g.Centre(i)); r.open[i] && d < least && r.chart.WayBack(p, g.Centre(i)) {
					best, least = i, d
				}
			}
		}
	}
	return best, best >= 0
}

// steps calls visit on the open neighbours of a cell. A diagonal step needs
// both cells beside it to be open too.
func (r *router) steps(cell int, visit func(next int, length float32)) {
	g := r.chart.Grid
	x, y := cell%g.Width, cell/g.Width
	open := func(dx, dy int) bool {
		return x+dx >= 0 && x+dx < g.Width && y+dy >= 0 && y+dy < g.Height && r.open[cell+dy*g.Width+dx]
	}
	for _, d := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		dx, dy := d[0], d[1]
		if !open(dx, dy) {
			continue
		}
		visit(cell+dy*g.Width+dx, float32(g.Cell))
		if open(-dy, dx) && open(dx-dy, dy+dx) {
			visit(cell+(dy+dx)*g.Width+dx-dy, float32(g.Cell*math.Sqrt2))
		}
	}
}

// straighten returns the waypoints of a route from a position along a path,
// leaving out every point that a clear leg can skip.
func (r *router) straighten(from geo.XY, path []geo.XY) []geo.XY {
	var route []geo.XY
	for len(path) > 0 {
		far := len(path) - 1
		if !r.chart.Clear(from, path[far], r.chart.Margin) {
			for far = 0; far+1 < len(path) && r.chart.Clear(from, path[far+1], r.chart.Margin); {
				far++
			}
		}
		from, path = path[far], path[far+1:]
		route = append(route, from)
	}
	return route
}

// Length returns the distance from a position along a route.
func Length(from geo.XY, route []geo.XY) float64 {
	total := 0.0
	for _, p := range route {
		total, from = total+from.Distance(p), p
	}
	return total
}
