package planner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/site/geo"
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
	free, flooded := sight && s.hazardFree(radius), false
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
		return s.router.open(berth) && inside(berth) && (free || sight && s.router.clear(s.From, chart.Centre(berth)) || flood(berth))
	}
	return st.scan(s.Planner, s.From, radius, inside, usable)
}

// scan lists the mapped stations in the square about a circle whose most central
// berth is inside, and that have a usable one.
func (st stepper) scan(p *Planner, centre geo.XY, radius float64, inside, usable func(berth int) bool) (stops []stop) {
	g := p.site.Grid
	left, right, top, bottom := square(g, centre, radius)
	for y := top; y <= bottom; y++ {
		for station := y*g.Width + left; station <= y*g.Width+right; station++ {
			if !p.site.Mapped[station] || !inside(p.corner(station)+st.offsets[0]) {
				continue
			}
			if c, ok := st.berth(p, station, usable); ok {
				stops = append(stops, c)
			}
		}
	}
	return stops
}

// hazardFree reports whether every open berth within a radius is in sight,
// because only the chart's edge is near.
func (s *search) hazardFree(radius float64) bool {
	c := s.router.chart
	left, right, top, bottom := square(c.Grid, s.From, radius+s.router.margin)
	for y := top; y <= bottom; y++ {
		for cell := y*c.Grid.Width + left; cell <= y*c.Grid.Width+right; cell++ {
			if !c.Navigable(cell) {
				return false
			}
		}
	}
	return s.router.clear(s.From, s.From)
}

// square returns the first and last columns and rows that a circle touches.
func square(g geo.Grid, at geo.XY, radius float64) (left, right, top, bottom int) {
	index := func(metres float64, cells int) int { return int(max(0, min(metres/g.Cell, float64(cells-1)))) }
	x, y := at.X-g.West, g.North-at.Y
	return index(x-radius, g.Width), index(x+radius, g.Width), index(y-radius, g.Height), index(y+radius, g.Height)
}

// berth returns the most central of a station's chart cells that is usable.
func (st stepper) berth(p *Planner, station int, usable func(berth int) bool) (stop, bool) {
	corner := p.corner(station)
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
