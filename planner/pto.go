package planner

import (
	"cmp"
	"math"
	"slices"

	"reefnode/site/geo"
)

const (
	ptoKnots  = 40 // the most points on a trajectory
	ptoWaves  = 12
	ptoStarts = 6 // first guesses, fanned out from the heading
)

// pto is projection-based trajectory optimisation (Miller and Murphey, 2013).
// After each station it makes the whole rest of the survey as ergodic as it can,
// and takes the station nearest to that trajectory's first point. Only the
// budget bounds its legs.
type pto struct {
	stepper
	*ergodic
}

func newPTO(p *Planner, start int) (strategy, error) {
	return pto{newStepper(p), newErgodic(p, start, math.Inf(1), ptoWaves)}, nil
}

func (p pto) next(s *search) (stop, error) {
	t, knots := p.problem(s)
	bearing := math.Atan2(s.Heading.Y, s.Heading.X)
	var best []geo.XY
	least := 0.0
	for i := range ptoStarts {
		path := t.optimise(t.guess(knots, bearing+2*math.Pi*float64(i)/ptoStarts))
		if e := t.ergodicity(path, nil); best == nil || e < least {
			best, least = path, e
		}
	}
	return p.nearest(s, best[0])
}

// problem returns what is left of the survey, and how many points stand for it.
func (p pto) problem(s *search) (*trajectory, int) {
	t := &trajectory{ergodic: p.ergodic, past: p.past(s), phi: p.entropyMap(s), from: s.From, budget: s.reach(s.Left)}
	if !math.IsInf(t.budget, 1) {
		t.end = s.options.Recovery
	}
	mass, knots := float64(s.stopsLeft()), min(s.stopsLeft(), ptoKnots)
	if mass == 0 {
		if mass = t.budget; math.IsInf(mass, 1) {
			mass = ptoKnots * p.step
		}
		knots = int(max(1, min(math.Round(mass/p.step), ptoKnots)))
	}
	t.mass = mass / float64(knots)
	return t, knots
}

// nearest returns the fresh, affordable station closest to a point. If there is
// none about it, one within a step of the vehicle will do.
func (p pto) nearest(s *search, goal geo.XY) (stop, error) {
	distance := func(c stop) float64 { return goal.Distance(s.site.Chart.Grid.Centre(c.berth)) }
	closer := func(a, b stop) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), a.station-b.station) }
	stale, radius := s.stale(), max(p.step, goal.Distance(s.From))
	var about []stop
	for _, c := range p.stops {
		if distance(c) <= radius && !stale[c.station] {
			about = append(about, c)
		}
	}
	slices.SortFunc(about, closer)
	// The trajectory knows nothing of hazards, so a station that is far round
	// one would spend the budget of many points.
	free, byWater := math.IsInf(s.reach(s.Left), 1), detour*radius+p.step
	for _, c := range about {
		if s.joined(c.berth) && (free || s.around.to(c.berth) <= byWater && s.affords(c.berth)) {
			return c, nil
		}
	}
	stops, err := p.nearby(s)
	if err != nil {
		return stop{}, err
	}
	return slices.MinFunc(stops, closer), nil
}
