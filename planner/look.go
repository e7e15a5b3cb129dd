package planner

import (
	"cmp"
	"slices"

	"reefnode/site/geo"
)

// LookAnswer is what became of [Request.Look].
type LookAnswer int

// Unless the answer is Looking, the plan is what it would have been anyway.
const (
	NoLook LookAnswer = iota
	Looking
	Unreachable
	Unaffordable
)

func (a LookAnswer) String() string {
	return [...]string{"", "going to look", "no mapped water near that place can be reached", "the budget does not cover that place and the way home"}[a]
}

// lookWithin is how many cells from the place asked for a station may be.
const lookWithin = 3

// look plans the way to the station nearest a place.
func (s *search) look(at geo.XY) Plan {
	radius, chart := lookWithin*s.site.Grid.Cell, s.site.Chart.Grid
	away := func(berth int) float64 { return at.Distance(chart.Centre(berth)) }
	if !(at.Distance(s.From) < 1e6) {
		return Plan{Look: Unreachable}
	}
	st := newStepper(s.Planner)
	stops := st.scan(s.Planner, at, radius, func(berth int) bool { return away(berth) <= radius }, s.joined)
	if len(stops) == 0 {
		return Plan{Look: Unreachable}
	}
	goal, err := st.stopAt(s, at, true)
	if err != nil {
		goal = slices.MinFunc(stops, func(a, b stop) int { return cmp.Compare(away(a.berth), away(b.berth)) })
	}
	route, home, ok := s.trip(goal.berth)
	if !ok {
		return Plan{Look: Unaffordable}
	}
	return Plan{Route: route, Station: goal.station, Home: home, Look: Looking}
}
