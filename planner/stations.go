package planner

import "math"

// inReach lists, in order, the stations up to out metres from the start by water
// that a survey of budget metres could visit, each at its most central berth.
func (p *Planner) inReach(start int, out, budget float64) (stops []stop) {
	g, st := p.site.Grid, newStepper(p)
	out, budget = gridExcess*min(out, budget)+g.Cell, gridExcess*budget+g.Cell
	p.around.start(start, 0)
	p.around.grow(func(d float32) bool { return float64(d) <= out })
	usable := func(berth int) bool {
		d := float64(p.around.distance[berth])
		return d < out && (p.home == nil || math.IsInf(budget, 1) || d+p.home.to(berth) <= budget)
	}
	return st.scan(p, p.options.Start, out, func(int) bool { return true }, usable)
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
