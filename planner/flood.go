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
	for i, q := range f.frontier {
		for _, e := range q.edges[q.head:] {
			f.distance[e.cell] = unreached
		}
		f.frontier[i] = queue{edges: q.edges[:0]}
	}
	f.settled, f.reached = f.settled[:0], 0
	f.add(cell, float32(lead))
}

func (f *flood) add(cell int, distance float32) {
	f.distance[cell] = distance
	f.frontier.put(edge{int32(cell), distance})
}

// grow settles cells, nearest first, for as long as more says so of the next
// one's distance. It reports whether any are left.
func (f *flood) grow(more func(distance float32) bool) bool {
	for q := f.frontier.nearest(); q != nil; q = f.frontier.nearest() {
		e := q.edges[q.head]
		if !more(e.distance) {
			return true
		}
		if q.head++; e.distance > f.distance[e.cell] {
			continue
		}
		f.settled = append(f.settled, e.cell)
		f.reached = e.distance
		f.steps(int(e.cell), f.relax)
	}
	return false
}

func everywhere(float32) bool { return true }

// to returns the distance to a cell, searching as far as that takes.
func (f *flood) to(cell int) float64 {
	if f.reached <= f.distance[cell] {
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

// frontier is some queues, each in order of distance. A search of a chart, whose
// steps have two lengths, fills only two, and so costs far less than with a heap.
type frontier []queue

type queue struct {
	edges []edge
	head  int
}

func (f *frontier) put(e edge) {
	for i := range *f {
		if q := &(*f)[i]; q.head == len(q.edges) || q.edges[len(q.edges)-1].distance <= e.distance {
			if len(q.edges) == cap(q.edges) && 2*q.head >= len(q.edges) {
				q.edges, q.head = q.edges[:copy(q.edges, q.edges[q.head:])], 0
			}
			q.edges = append(q.edges, e)
			return
		}
	}
	*f = append(*f, queue{edges: []edge{e}})
}

// nearest returns the queue with the nearest cell at its head, or nil if all are empty.
func (f frontier) nearest() (best *queue) {
	least := unreached
	for i := range f {
		if q := &f[i]; q.head < len(q.edges) && q.edges[q.head].distance < least {
			best, least = q, q.edges[q.head].distance
		}
	}
	return best
}
