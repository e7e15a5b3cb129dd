package planner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// gridExcess is the most that the flood overstates a straight leg: √(4 − 2√2).
const gridExcess = 1.0824

// stepper finds the stations that the paper's planners choose among.
type stepper struct {
	step float64 // metres
	seed uint64
	// offsets lead from a station's first chart cell to each of them, the most
	// central first.
	offsets []int
}

func newStepper(p *Planner) stepper {
	g, chart := p.site.Grid, p.site.Chart.Grid
	k := chart.Width / g.Width
	var offsets []int
	for i := range k * k {
		offsets = append(offsets, i/k*chart.Width+i%k)
	}
	middle := g.Centre(0)
	slices.SortStableFunc(offsets, func(a, b int) int {
		return cmp.Compare(math.Round(1e3*middle.Distance(chart.Centre(a))), math.Round(1e3*middle.Distance(chart.Centre(b))))
	})
	return stepper{max(p.options.Step, 1.5*g.Cell), p.options.Seed, offsets}
}

// random returns the generator for a request, so that a restart repeats it.
func (st stepper) random(s *search) *rand.Rand {
	return rand.New(rand.NewPCG(st.seed, uint64(1+len(s.Visited))))
}

// nearby returns the fresh, affordable stations within a step, in order. The
// step doubles while it holds none.
func (st stepper) nearby(s *search) ([]stop, error) {
	stale := s.stale()
	for radius := st.step; ; radius *= 2 {
		fresh := slices.DeleteFunc(st.within(s, radius), func(c stop) bool { return stale[c.station] })
		none := len(fresh) == 0
		if fresh = slices.DeleteFunc(fresh, func(c stop) bool { return !s.canTake(c.berth) }); len(fresh) > 0 {
			return fresh, nil
		}
		more := s.around.grow(func(d float32) bool { return float64(d) <= radius })
		switch whole := !more && radius >= s.site.Grid.Cell+s.farthest(); {
		case whole && none:
			return nil, errExhausted
		case whole || radius >= s.reach(s.Left):
			return nil, errBudget
		}
	}
}

// within lists the stations inside a circle, but for those that a hazard puts
// farther away than its radius.
func (st stepper) within(s *search, radius float64) []stop {
	g, chart := s.site.Grid, s.site.Chart.Grid
	radius += 1e-3
	byWater := gridExcess*radius + chart.Cell
	// In a small circle, sight lines are cheaper than a flood.
	sight := radius < 16*g.Cell
	flooded := false
	flood := func(berth int) bool {
		if !flooded {
			s.around.grow(func(d float32) bool { return float64(d) <= byWater })
			flooded = true
		}
		return float64(s.around.distance[berth]) <= byWater
	}
	inside := func(berth int) bool { return s.From.Distance(chart.Centre(berth)) <= radius }
	usable := func(berth int) bool {
		if flooded && flood(berth) {
			return inside(berth)
		}
		return s.router.open(berth) && inside(berth) && (sight && s.router.clear(s.From, chart.Centre(berth)) || flood(berth))
	}
	span := func(middle float64, cells int) (first, last int) {
		return int(max(0, (middle-radius)/g.Cell)), int(min(float64(cells-1), (middle+radius)/g.Cell))
	}
	left, right := span(s.From.X-g.West, g.Width)
	top, bottom := span(g.North-s.From.Y, g.Height)
	var stops []stop
	for y := top; y <= bottom; y++ {
		for station := y*g.Width + left; station <= y*g.Width+right; station++ {
			if !s.site.Mapped[station] || !inside(s.corner(station)+st.offsets[0]) {
				continue
			}
			if c, ok := st.berth(s, station, usable); ok {
				stops = append(stops, c)
			}
		}
	}
	return stops
}

// berth returns the most central of a station's chart cells that is usable.
func (st stepper) berth(s *search, station int, usable func(berth int) bool) (stop, bool) {
	corner := s.corner(station)
	for _, offset := range st.offsets {
		if usable(corner + offset) {
			return stop{station, corner + offset}, true
		}
	}
	return stop{}, false
}

// rim keeps the stops that are within a cell of the step's edge, or else the
// farthest.
func (st stepper) rim(s *search, stops []stop) []stop {
	distance := func(c stop) float64 { return s.From.Distance(s.site.Chart.Grid.Centre(c.berth)) }
	edge := 0.0
	for _, c := range stops {
		edge = max(edge, distance(c))
	}
	edge = min(edge, st.step-s.site.Grid.Cell) - 1e-3
	return slices.DeleteFunc(stops, func(c stop) bool { return distance(c) < edge })
}

// corner returns the first chart cell of a station.
func (p *Planner) corner(station int) int {
	width, chartWidth := p.site.Grid.Width, p.site.Chart.Grid.Width
	k := chartWidth / width
	return station/width*k*chartWidth + station%width*k
}

// stale marks the stations visited, and the one that the vehicle is in.
func (s *search) stale() map[int]bool {
	stale := make(map[int]bool, 1+len(s.Visited))
	for _, station := range s.Visited {
		stale[station] = true
	}
	if here, ok := s.site.Grid.Index(s.From); ok {
		stale[here] = true
	}
	return stale
}

// canTake reports whether the budget covers a berth that is in sight or has
// been flooded. With nothing to keep in reach, that needs no search.
func (s *search) canTake(berth int) bool {
	return s.home == nil && math.IsInf(s.reach(s.Left), 1) || s.joined(berth) && s.affords(berth)
}

// joined reports whether a berth is open, and in the vehicle's own water.
func (s *search) joined(berth int) bool {
	if s.home != nil {
		return s.router.open(berth) && !math.IsInf(s.home.to(berth), 1)
	}
	return s.router.open(berth) && !math.IsInf(s.around.to(berth), 1)
}

// farthest returns the distance that the flood from the vehicle has come.
func (s *search) farthest() float64 {
	return float64(s.around.distance[s.around.settled[len(s.around.settled)-1]])
}

// stopsLeft is how many more samples the survey takes, or 0 if it samples all
// along the way.
func (s *search) stopsLeft() int {
	if s.options.Stops == 0 {
		return 0
	}
	return max(1, s.options.Stops-len(s.Visited))
}

func stationsOf(stops []stop) []int {
	cells := make([]int, len(stops))
	for i, c := range stops {
		cells[i] = c.station
	}
	return cells
}

// highest returns the first stop with the greatest score.
func highest(stops []stop, scores []float64) stop {
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	return stops[best]
}
