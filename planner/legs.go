package planner

import (
	"math"
	"slices"

	"reefnode/estimator/gp"
	"reefnode/site/geo"
)

// depthStride is the distance at which a vehicle's depth follows the seabed.
const depthStride = 75.0

// here, in place of a node, is where the vehicle is.
const here = -1

// leg is the way from one node to another, which bends if it must.
type leg struct {
	cost        Cost    // Unlimited if the view knows no way
	climb       float64 // metres, up and down
	first, last geo.XY  // headings
	sensed      []gp.Reading
	way         []geo.XY
}

// legKey is equal for legs that sense the same.
type legKey struct{ low, high int32 }

// legs works out the legs between a view's nodes, for one search.
type legs struct {
	*search
	*view
	*forecast
	cache map[[2]int32]*leg
	// The roadmap's node nearest the vehicle by water, and the way to it.
	anchor int32
	lead   []geo.XY
}

func (g *legs) nodeAt(p geo.XY) int32 { return g.node(g.site.Grid, p) }

func (g *legs) place(node int32) geo.XY {
	if node == here {
		return g.From
	}
	return g.places[node]
}

// way returns the waypoints from one node to another, or nil.
func (g *legs) way(from, to int32) []geo.XY {
	r, anchor, lead := g.roadmap.router, g.anchor, g.lead
	if r.clear(g.place(from), g.places[to]) {
		return g.places[to : to+1]
	}
	if from != here {
		anchor, lead = g.anchors[from], nil
	}
	if anchor < 0 || g.anchors[to] < 0 {
		return nil
	}
	return r.straighten(g.place(from), slices.Concat(lead, g.path(anchor, g.anchors[to]), g.places[to:to+1]))
}

func (g *legs) leg(from, to int32) *leg {
	key := [2]int32{from, to}
	if l := g.cache[key]; l != nil {
		return l
	}
	l := &leg{cost: Unlimited}
	if at, way := g.place(from), g.way(from, to); way != nil {
		*l = leg{cost: g.options.Vehicle.Cost(at, geo.XY{}, way), climb: g.climb(at, way), first: Heading(at, way[0]), sensed: g.sense(at, way), way: way}
		_, l.last = Ends(at, geo.XY{}, way)
	}
	g.cache[key] = l
	return l
}

// eachLeg visits a tour's legs, and the one on to the ending node unless that is −1.
func (g *legs) eachLeg(nodes tour, ending int32, visit func(legKey, *leg)) {
	from := int32(here)
	step := func(to int32) {
		key := legKey{min(from, to), max(from, to)}
		if g.options.Stops > 0 {
			key = legKey{to, to}
		}
		visit(key, g.leg(from, to))
		from = to
	}
	for _, to := range nodes {
		step(to)
	}
	if ending >= 0 && ending != from {
		step(ending)
	}
}

// sense returns the readings along a way: one at its end if samples are taken
// at stops, or else one for each node that it passes.
func (g *legs) sense(from geo.XY, way []geo.XY) []gp.Reading {
	if g.options.Stops > 0 {
		if node := g.nodeAt(way[len(way)-1]); node >= 0 {
			return []gp.Reading{{Candidate: node, Precision: g.worth[node] / stopNoise}}
		}
		return nil
	}
	// In blocks of many cells, a few of them will do for the rest.
	cells, thinning := g.site.Grid, 1+int(g.pitch/g.site.Grid.Cell)/4
	readings := make([]gp.Reading, 0, 2+int(1.5*Length(from, way)/g.pitch))
	count := 0
	passes(cells, from, way, func(p geo.XY, length float64) {
		if count++; count%thinning != 0 {
			return
		}
		cell, mapped := g.site.MappedCell(p)
		node := g.nodeAt(p)
		if node < 0 || !mapped {
			return
		}
		if n := len(readings); n == 0 || readings[n-1].Candidate != node {
			readings = append(readings, gp.Reading{Candidate: node})
		}
		readings[len(readings)-1].Precision += float32(thinning) * g.worth[node] / passNoise(p.Distance(cells.Centre(cell))/cells.Cell, length/cells.Cell)
	})
	return readings
}

func (g *legs) climb(from geo.XY, way []geo.XY) (total float64) {
	v, chart := g.options.Vehicle, g.roadmap.router.chart
	depth := func(p geo.XY) float64 {
		cell, _ := chart.Grid.Index(p)
		if seabed := float64(chart.Depth[cell]); seabed > v.Altitude {
			return min(seabed-v.Altitude, v.DepthLimit)
		}
		return 0
	}
	last := depth(from)
	visit := func(p geo.XY, _ float64) {
		next := depth(p)
		total, last = total+math.Abs(next-last), next
	}
	walk(from, way, depthStride, visit)
	visit(way[len(way)-1], 0)
	return total
}

// mostHomes bounds what a long survey remembers of the ways home.
const mostHomes = 4096

// homeFrom returns what the way home from a node is charged.
func (g *legs) homeFrom(node int32) Cost {
	if g.home == nil {
		return Cost{}
	}
	at, berth := g.place(node), g.entry
	if node != here {
		berth = g.stops[node].berth
	}
	cost, ok := g.homes[at]
	if !ok {
		way := []geo.XY{*g.options.Recovery}
		if !g.roadmap.router.clear(at, way[0]) {
			way = g.wayHome(at, geo.XY{}, berth)
		}
		cost = g.options.Vehicle.Cost(at, geo.XY{}, way)
		cost.Seconds *= homeAllowance
		if len(g.homes) == mostHomes {
			clear(g.homes)
		}
		g.homes[at] = cost
	}
	return cost
}
