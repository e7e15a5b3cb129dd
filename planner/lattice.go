package planner

import (
	"cmp"
	"math"
	"slices"

	"reefnode/site/geo"
)

// detour is how many times its length a move on the lattice may take by water.
const detour = 1.5

// pitchShare spaces the lattice so that its straight and diagonal moves average
// about a step.
const pitchShare = 0.8

// lattice is an 8-connected grid of stations around the vehicle.
// The vehicle is the node after the last stop.
type lattice struct {
	stops []stop
	moves [][]move  // from each node
	home  []float64 // metres from each stop to the recovery point
}

type move struct {
	to     int
	metres float64
}

// lattice lays out the nodes up to depth moves away. One that falls on a hazard
// or a stale station shifts to the nearest that will do, within half a pitch.
func (st stepper) lattice(s *search, depth int) lattice {
	g := s.site.Grid
	pitch := int(math.Round(min(pitchShare*st.step/g.Cell, float64(max(g.Width, g.Height))/2+1)))
	limit := gridExcess * math.Sqrt2 * (float64(depth) + 0.5) * float64(pitch) * g.Cell
	s.around.grow(func(d float32) bool { return float64(d) <= limit })
	usable := func(berth int) bool { return float64(s.around.distance[berth]) <= limit }
	stale, shifts := s.stale(), shifts((pitch-1)/2)
	here, _ := g.Index(s.From)

	var l lattice
	var spots [][2]int
	for row := -depth; row <= depth; row++ {
		for col := -depth; col <= depth; col++ {
			for _, shift := range shifts {
				x, y := here%g.Width+col*pitch+shift[0], here/g.Width+row*pitch+shift[1]
				station := y*g.Width + x
				if row == 0 && col == 0 || x < 0 || x >= g.Width || y < 0 || y >= g.Height || !s.site.Mapped[station] || stale[station] {
					continue
				}
				if c, ok := st.berth(s.Planner, station, usable); ok {
					l.stops, spots = append(l.stops, c), append(spots, [2]int{col, row})
					break
				}
			}
		}
	}
	l.join(s, append(spots, [2]int{}))
	return l
}

// join links neighbouring nodes, unless the flood shows a hazard between them.
func (l *lattice) join(s *search, spots [][2]int) {
	root := len(l.stops)
	places, away := make([]geo.XY, root+1), make([]float64, root+1)
	places[root], l.home, l.moves = s.From, make([]float64, root), make([][]move, root+1)
	for i, c := range l.stops {
		places[i], away[i] = s.site.Chart.Grid.Centre(c.berth), s.around.to(c.berth)/gridExcess
		if s.home != nil {
			l.home[i] = s.home.to(c.berth)
		}
	}
	for from, a := range spots {
		for to, b := range spots[:root] {
			if max(a[0]-b[0], b[0]-a[0], a[1]-b[1], b[1]-a[1]) != 1 {
				continue
			}
			straight, least := places[from].Distance(places[to]), math.Abs(away[to]-away[from])
			if least <= detour*straight && (from != root || s.canTake(l.stops[to].berth)) {
				l.moves[from] = append(l.moves[from], move{to, max(straight, least)})
			}
		}
	}
}

// shifts lists the offsets in a square, nearest first.
func shifts(most int) [][2]int {
	var all [][2]int
	for y := -most; y <= most; y++ {
		for x := -most; x <= most; x++ {
			all = append(all, [2]int{x, y})
		}
	}
	slices.SortStableFunc(all, func(a, b [2]int) int { return cmp.Compare(a[0]*a[0]+a[1]*a[1], b[0]*b[0]+b[1]*b[1]) })
	return all
}
