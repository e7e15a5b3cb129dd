package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// view is the nodes that one search chooses among, and senses. A node stands
// for its block of the roadmap, or for one cell alone.
type view struct {
	*roadmap
	stops  []stop
	places []geo.XY
	// anchors holds the roadmap's node from which each can be seen, or −1.
	anchors []int32
	ofBlock []int32       // by node of the roadmap, or −1
	ofCell  map[int]int32 // the nodes that stand for one cell
	pitch   float64       // metres between the closest nodes
}

// overview is the roadmap's own nodes.
func (r *roadmap) overview() *view {
	v := &view{roadmap: r, stops: r.nodes, places: r.spots, pitch: r.grid.Cell}
	for node := range r.nodes {
		v.anchors = append(v.anchors, int32(node))
	}
	v.ofBlock = v.anchors
	return v
}

// The close view runs this many cells along a tour, and this many to each side.
const closeLength, closeWidth = 40, 4

// closeView has every cell beside the first part of a tour, and the blocks that
// the rest of it crosses. The tour is of the overview, and is returned in the
// new view's terms.
func (g *legs) closeView(nodes tour, ending int32) (*view, tour) {
	r, cells := g.roadmap, g.site.Grid
	v := &view{roadmap: r, ofBlock: slices.Repeat([]int32{-1}, len(r.nodes)), ofCell: map[int]int32{}, pitch: cells.Cell}
	add := func(c stop, anchor int32) int32 {
		v.stops, v.places, v.anchors = append(v.stops, c), append(v.places, r.router.chart.Grid.Centre(c.berth)), append(v.anchors, anchor)
		return int32(len(v.stops) - 1)
	}
	st := newStepper(g.Planner)
	around := func(p geo.XY) {
		middle, _ := cells.Index(p)
		for y := max(0, middle/cells.Width-closeWidth); y <= min(cells.Height-1, middle/cells.Width+closeWidth); y++ {
			for x := max(0, middle%cells.Width-closeWidth); x <= min(cells.Width-1, middle%cells.Width+closeWidth); x++ {
				station := y*cells.Width + x
				block := r.node(cells.Centre(station))
				if _, known := v.ofCell[station]; known || block < 0 || !g.site.Mapped[station] {
					continue
				}
				if r.nodes[block].station == station {
					v.ofCell[station] = add(r.nodes[block], block)
				} else if c, ok := st.berth(g.Planner, station, func(berth int) bool { return r.covered[berth] }); ok {
					if !r.router.clear(r.router.chart.Grid.Centre(c.berth), r.spots[block]) {
						block = -1
					}
					v.ofCell[station] = add(c, block)
				}
			}
		}
	}
	include := func(block int32) int32 {
		if node, single := v.ofCell[r.nodes[block].station]; single {
			return node
		}
		if v.ofBlock[block] < 0 {
			v.ofBlock[block] = add(r.nodes[block], block)
		}
		return v.ofBlock[block]
	}

	left := closeLength * cells.Cell
	around(g.From)
	if g.options.Stops > 0 {
		for _, node := range nodes[:min(len(nodes), closeLength/(2*closeWidth))] {
			around(g.places[node])
		}
	} else {
		from := int32(here)
		for _, to := range nodes {
			walk(g.place(from), g.way(from, to), cells.Cell, func(p geo.XY, length float64) {
				if left -= length; left > 0 {
					around(p)
				}
			})
			from = to
		}
	}
	g.eachLeg(nodes, ending, func(_ legKey, l *leg) {
		for _, reading := range l.sensed {
			include(reading.Candidate)
		}
	})
	var same tour
	for _, node := range nodes {
		same = append(same, include(node))
	}
	return v, same
}

// node returns the node that stands for a place, or −1.
func (v *view) node(cells geo.Grid, p geo.XY) int32 {
	if v.ofCell != nil {
		if cell, ok := cells.Index(p); ok {
			if node, single := v.ofCell[cell]; single {
				return node
			}
		}
	}
	if block := v.roadmap.node(p); block >= 0 {
		return v.ofBlock[block]
	}
	return -1
}

// across returns how many cells wide the ground is that a node stands for.
func (v *view) across(node int) int {
	if _, single := v.ofCell[v.stops[node].station]; single {
		return 1
	}
	return v.side
}

// span is about the width of the water that the roadmap covers, in metres.
func (v *view) span() float64 { return v.grid.Cell * math.Sqrt(float64(len(v.nodes))) }
