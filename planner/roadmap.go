package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// mostNodes bounds a roadmap, and with it the time of a replan on any site.
const mostNodes = 700

// roadmap stands for the water within some distance of a cell. The site's grid
// is cut into square blocks, as small as mostNodes allows, and each block that
// holds a reachable station has one node.
type roadmap struct {
	router *router
	grid   geo.Grid // of the blocks
	side   int      // site cells along a block
	nodeAt []int32  // by block, or −1
	nodes  []stop
	spots  []geo.XY // of the nodes

	// It has covered the chart cells that a route from centre could reach.
	centre  geo.XY
	reach   float64
	covered []bool
	whole   bool // no others can be reached

	links  [][]link
	floods []*flood        // over the links, from each node, as needed
	homes  map[geo.XY]Cost // what the way home is charged, from the places that have been tried
}

// newRoadmap covers the water that the budget left could reach.
func newRoadmap(s *search) *roadmap {
	r := &roadmap{router: s.router, centre: s.From, reach: s.reach(s.Left), homes: map[geo.XY]Cost{}}
	radius := r.reach
	if s.home != nil {
		radius = (radius + s.home.to(s.entry)) / 2 // it must come back
	}
	// The flood overstates straight legs.
	radius *= gridExcess
	r.whole = !s.around.grow(func(d float32) bool { return float64(d) <= radius })
	r.covered = make([]bool, len(s.around.distance))
	for _, berth := range s.around.settled {
		r.covered[berth] = true
	}
	g, chart := s.site.Grid, s.site.Chart.Grid
	fine := chart.Width / g.Width
	// Most blocks are whole, so the count of cells gives the least side.
	for r.side = max(1, int(math.Sqrt(float64(len(s.around.settled)/(fine*fine*mostNodes*4))))); ; r.side++ {
		r.grid = geo.Grid{West: g.West, North: g.North, Cell: g.Cell * float64(r.side), Width: (g.Width-1)/r.side + 1, Height: (g.Height-1)/r.side + 1}
		if r.pick(s) {
			break
		}
	}
	for _, n := range r.nodes {
		r.spots = append(r.spots, chart.Centre(n.berth))
	}
	r.floods = make([]*flood, len(r.nodes))
	r.join()
	return r
}

// serves reports whether the roadmap still suits a search: it holds what the
// budget can reach, and not so much more that finer blocks would do.
func (r *roadmap) serves(s *search) bool {
	if r == nil || r.router != s.router || !r.covered[s.entry] {
		return false
	}
	reach := s.reach(s.Left)
	return (r.whole || r.centre.Distance(s.From)+reach/2 <= r.reach) && (r.side == 1 || reach >= min(r.reach/3, 8*r.grid.Cell))
}

// nearest returns the node nearest the vehicle by water, or −1, and the way to it.
func (r *roadmap) nearest(s *search) (int32, []geo.XY) {
	for i := 0; ; i++ {
		if s.around.grow(func(float32) bool { return len(s.around.settled) <= i }); len(s.around.settled) <= i || len(r.nodes) == 0 {
			return -1, nil
		}
		berth := int(s.around.settled[i])
		if node := r.node(r.router.chart.Grid.Centre(berth)); node >= 0 && r.nodes[node].berth == berth {
			return node, s.corners(berth)
		}
	}
}

// pick gives each block the berth nearest the middle of its central cell, and
// reports whether there are few enough.
func (r *roadmap) pick(s *search) bool {
	r.nodeAt, r.nodes = slices.Repeat([]int32{-1}, r.grid.Cells()), r.nodes[:0]
	var offCentre []float64
	shift := s.site.Grid.Cell / 2 * float64(1-r.side%2)
	for _, berth := range s.around.settled {
		at := s.site.Chart.Grid.Centre(int(berth))
		station, mapped := s.site.MappedCell(at)
		if !mapped {
			continue
		}
		block, _ := r.grid.Index(at)
		off := r.grid.Centre(block).Distance(geo.XY{X: at.X + shift, Y: at.Y - shift})
		switch node := r.nodeAt[block]; {
		case node < 0 && len(r.nodes) == mostNodes:
			return false
		case node < 0:
			r.nodeAt[block] = int32(len(r.nodes))
			r.nodes, offCentre = append(r.nodes, stop{station, int(berth)}), append(offCentre, off)
		case off < offCentre[node]:
			r.nodes[node], offCentre[node] = stop{station, int(berth)}, off
		}
	}
	return true
}

// node returns the node of the block that p is in, or −1.
func (r *roadmap) node(p geo.XY) int32 {
	if block, ok := r.grid.Index(p); ok {
		return r.nodeAt[block]
	}
	return -1
}
