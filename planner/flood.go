package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// flood holds the travel distance from one cell to others (Dijkstra's
// algorithm). It grows on demand, so a search costs only what it covers.
type flood struct {
	router   *router // nil unless the cells are a chart's
	steps    func(cell int, visit func(next int, length float32))
	distance []float32 // +Inf where the search has not come
	settled  []int32   // nearest first
	frontier frontier

	// relax offers a neighbour a step from the cell being settled, which is
	// reached that far away. It is made once, to spare an allocation a cell.
	relax   func(next int, length float32)
	reached float32
}

var unreached = float32(math.Inf(1))

func (r *router) newFlood() *flood {
	f := newFlood(len(r.known), r.steps)
	f.router = r
	return f
}

func newFlood(cells int, steps func(int, func(int, float32))) *flood {
	f := &flood{steps: steps, distance: slices.Repeat([]float32{unreached}, cells)}
	f.relax = func(next int, length float32) {
		if d := f.reached + length; d < f.distance[next] {
			f.add(next, d)
		}
	}
	return f
}

// start begins a new search at a cell that is already lead metres away.
func (f *flood) start(cell int, lead float64) {
	for _, i := range f.settled {
		f.distance[i] = unreached
	}
	for _, e := range f.frontier {
		f.distance[e.cell] = unreached
	}
	f.settled, f.frontier = f.settled[:0], f.frontier[:0]
	f.add(cell, float32(lead))
}

func (f *flood) add(cell int, distance float32) {
	f.distance[cell] = distance
	f.frontier.put(edge{int32(cell), distance})
}

// grow settles cells, nearest first, for as long as more says so of the next
// one's distance. It reports whether any are left.
func (f *flood) grow(more func(distance float32) bool) bool {
	for len(f.frontier) > 0 && more(f.frontier[0].distance) {
		e := f.frontier.take()
		if e.distance > f.distance[e.cell] {
			continue
		}
		f.settled = append(f.settled, e.cell)
		f.reached = e.distance
		f.steps(int(e.cell), f.relax)
	}
	return len(f.frontier) > 0
}

func everywhere(float32) bool { return true }

// to returns the distance to a cell, searching as far as that takes.
func (f *flood) to(cell int) float64 {
	if len(f.frontier) > 0 && f.frontier[0].distance <= f.distance[cell] {
		f.grow(func(d float32) bool { return d <= f.distance[cell] })
	}
	return float64(f.distance[cell])
}

// before returns the cell that the shortest way to a settled one comes through,
// or −1 at a start.
func (f *flood) before(cell int) int {
	best, least := -1, unreached
	f.steps(cell, func(other int, length float32) {
		if d := f.distance[other]; d < f.distance[cell] && d+length < least {
			best, least = other, d+length
		}
	})
	return best
}

// trace lists the cells from a settled one back to the start.
func (f *flood) trace(cell int) (cells []int) {
	for ; cell >= 0; cell = f.before(cell) {
		cells = append(cells, cell)
	}
	return cells
}

// path is trace as centres, for a flood over a chart.
func (f *flood) path(cell int) []geo.XY { return f.router.centres(f.trace(cell)) }

type edge struct {
	cell     int32
	distance float32
}

// frontier is a binary heap, nearest first. container/heap's calls through an
// interface would take half of a flood's time.
type frontier []edge

func (f *frontier) put(e edge) {
	h := append(*f, e)
	i := len(h) - 1
	for ; i > 0 && e.distance < h[(i-1)/2].distance; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *f = e, h
}

func (f *frontier) take() edge {
	h := *f
	top, last := h[0], h[len(h)-1]
	i := 0
	for child := 1; child < len(h)-1; child = 2*i + 1 {
		if h[child+1].distance < h[child].distance {
			child++
		}
		if last.distance <= h[child].distance {
			break
		}
		h[i], i = h[child], child
	}
	h[i], *f = last, h[:len(h)-1]
	return top
}
