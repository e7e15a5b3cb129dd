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
	// margin is the chart's, with room to turn round.
	margin float64
	// known remembers which cells are open, as they are asked about, so that a
	// short survey of a large site looks at little of it.
	known []openness
}

type openness uint8

const (
	unasked openness = iota
	opened
	closed
)

func newRouter(c *site.Chart, turnRadius float64) *router {
	return &router{c, c.Margin + 2*turnRadius, make([]openness, c.Grid.Cells())}
}

func (r *router) open(cell int) bool {
	if r.known[cell] == unasked {
		r.ask(cell)
	}
	return r.known[cell] == opened
}

func (r *router) ask(cell int) {
	r.known[cell] = closed
	if centre := r.chart.Grid.Centre(cell); r.chart.Navigable(cell) && r.clear(centre, centre) {
		r.known[cell] = opened
	}
}

func (r *router) clear(a, b geo.XY) bool { return r.chart.Clear(a, b, r.margin) }

// wayBackLimit is the chart's, with room to turn round.
func (r *router) wayBackLimit() float64 { return r.chart.WayBackLimit() + r.margin - r.chart.Margin }

// entry returns the nearest open cell that the chart lets a vehicle at p reach.
func (r *router) entry(p geo.XY) (int, bool) {
	g := r.chart.Grid
	home, ok := g.Index(p)
	if !ok {
		return 0, false
	}
	best, least := -1, math.Inf(1)
	// Cells in ring k are at least k − 1 cells away.
	for ring := 0; float64(ring-1)*g.Cell < min(least, r.wayBackLimit()); ring++ {
		for y := max(0, home/g.Width-ring); y <= min(g.Height-1, home/g.Width+ring); y++ {
			for x := max(0, home%g.Width-ring); x <= min(g.Width-1, home%g.Width+ring); x++ {
				i := y*g.Width + x
				if q := g.Centre(i); p.Distance(q) < least && r.open(i) && (r.chart.WayBack(p, q) || r.chart.Clear(p, q, r.chart.Margin)) {
					best, least = i, p.Distance(q)
				}
			}
		}
	}
	return best, best >= 0
}

// steps calls visit on the open neighbours of a cell. A diagonal step needs
// both cells beside it to be open too.
func (r *router) steps(cell int, visit func(next int, length float32)) {
	// An open cell is a margin from the chart's edge, but may be beside it.
	g := &r.chart.Grid
	x, y := cell%g.Width, cell/g.Width
	offsets := [4]int{1, g.Width, -1, -g.Width}
	var open [4]bool
	for i, inside := range [4]bool{x+1 < g.Width, y+1 < g.Height, x > 0, y > 0} {
		open[i] = inside && r.open(cell+offsets[i])
	}
	for i, offset := range offsets {
		if !open[i] {
			continue
		}
		visit(cell+offset, float32(g.Cell))
		if corner := cell + offset + offsets[(i+1)%4]; open[(i+1)%4] && r.open(corner) {
			visit(corner, float32(g.Cell*math.Sqrt2))
		}
	}
}

func (r *router) centres(cells []int) []geo.XY {
	points := make([]geo.XY, len(cells))
	for i, cell := range cells {
		points[i] = r.chart.Grid.Centre(cell)
	}
	return points
}

// straighten returns the waypoints of a route from a position along a path,
// leaving out every point that a clear leg can skip.
func (r *router) straighten(from geo.XY, path []geo.XY) []geo.XY {
	var route []geo.XY
	for len(path) > 0 {
		far := len(path) - 1
		if !r.clear(from, path[far]) {
			for far = 0; far+1 < len(path) && r.clear(from, path[far+1]); {
				far++
			}
		}
		from, path = path[far], path[far+1:]
		route = append(route, from)
	}
	return route
}
