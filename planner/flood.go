package planner

import (
	"container/heap"
	"math"
	"slices"

	"reefnode/site/geo"
)

// flood holds the travel distance from one cell to others (Dijkstra's
// algorithm). It grows on demand, so a search costs only what it covers.
type flood struct {
	router   *router
	distance []float32 // +Inf where the search has not come
	settled  []int32   // nearest first
	frontier frontier
}

var unreached = float32(math.Inf(1))

func (r *router) newFlood() *flood {
	return &flood{router: r, distance: slices.Repeat([]float32{unreached}, len(r.known))}
}

// start begins a new search at a cell that is already lead metres away.
func (f *flood) start(cell int, lead float64) {
	for _, i := range f.settled {
		f.distance[i] = unreached
	}
	for _, e := range f.frontier {
		f.distance[e.cell] = unreached
	}
	f.distance[cell] = float32(lead)
	f.settled, f.frontier = f.settled[:0], append(f.frontier[:0], edge{int32(cell), float32(lead)})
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
		f.router.steps(int(e.cell), func(next int, length float32) {
			if d := e.distance + length; d < f.distance[next] {
				f.distance[next] = d
				f.frontier.put(edge{int32(next), d})
			}
		})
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

// path lists the centres from a reached cell back to the start.
func (f *flood) path(cell int) []geo.XY {
	var points []geo.XY
	for next := cell; next >= 0; {
		cell, next = next, -1
		points = append(points, f.router.chart.Grid.Centre(cell))
		least := unreached
		f.router.steps(cell, func(before int, length float32) {
			if d := f.distance[before]; d < f.distance[cell] && d+length < least {
				next, least = before, d+length
			}
		})
	}
	return points
}

type edge struct {
	cell     int32
	distance float32
}

// frontier is a heap. put and take go through heap.Fix, because heap.Push and
// heap.Pop would allocate for every cell.
type frontier []edge

func (f *frontier) put(e edge) {
	*f = append(*f, e)
	heap.Fix(f, len(*f)-1)
}

func (f *frontier) take() edge {
	top, last := (*f)[0], len(*f)-1
	(*f)[0], *f = (*f)[last], (*f)[:last]
	heap.Fix(f, 0)
	return top
}

func (f *frontier) Len() int           { return len(*f) }
func (f *frontier) Less(i, j int) bool { return (*f)[i].distance < (*f)[j].distance }
func (f *frontier) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier) Push(e any)         { *f = append(*f, e.(edge)) }
func (f *frontier) Pop() any {
	e := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return e
}
