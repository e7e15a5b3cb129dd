package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// homeAllowance is how much longer than predicted the way home may take.
const homeAllowance = 1.15

// arrivalError is how far a vehicle's turning circle may lie from the planned one, in metres.
const arrivalError = 2.0

// search is the planner's view from one position. Its Left is what may be
// spent: the reserve is taken off, and the pace allowed for.
type search struct {
	*Planner
	Request
	entry int // the open cell that serves From
}

func (p *Planner) search(r Request, entry int) *search {
	r.Left = r.Left.Minus(p.reserve())
	if r.Pace > 0 {
		r.Left.Seconds /= r.Pace
	}
	p.around.start(entry, r.From.Distance(p.site.Chart.Grid.Centre(entry)))
	return &search{p, r, entry}
}

// reserve is the budget held back, for the error of navigation and the ascent.
func (p *Planner) reserve() Cost {
	share := func(budget, part float64) float64 {
		if math.IsInf(budget, 0) {
			return 0
		}
		return part * budget
	}
	return Cost{2 + share(p.options.Budget.Metres, 0.005), 20 + share(p.options.Budget.Seconds, 0.02)}
}

// reach is the greatest distance that a budget could cover.
func (p *Planner) reach(budget Cost) float64 {
	return min(budget.Metres, budget.Seconds*p.options.Vehicle.Speed)
}

// route returns the waypoints to a berth that can be reached.
func (s *search) route(berth int) []geo.XY {
	return s.options.Vehicle.steerable(s.From, s.Heading, s.corners(berth))
}

// corners is route for a vehicle that turns on the spot.
func (s *search) corners(berth int) []geo.XY {
	if to := s.site.Chart.Grid.Centre(berth); s.router.clear(s.From, to) {
		return []geo.XY{to}
	}
	s.around.to(berth)
	path := s.around.path(berth)
	slices.Reverse(path)
	return s.router.straighten(s.From, path)
}

// trip returns the route to a berth and the cost of the way home from there,
// and whether the budget covers both.
func (s *search) trip(berth int) (route []geo.XY, home Cost, ok bool) {
	if !s.reaches(berth) {
		return nil, Cost{}, false
	}
	v := s.options.Vehicle
	route = s.route(berth)
	at, heading := Ends(s.From, s.Heading, route)
	home = v.Cost(at, heading, s.wayHome(at, heading, berth))
	if v.TurnRadius > 0 {
		// Arriving a little askew can put home inside the turning circle.
		sin, cos := math.Sincos(min(sharpest/2, arrivalError/v.TurnRadius))
		for _, sin := range []float64{sin, -sin} {
			askew := geo.XY{X: heading.X*cos - heading.Y*sin, Y: heading.X*sin + heading.Y*cos}
			other := v.Cost(at, askew, s.wayHome(at, askew, berth))
			home = Cost{max(home.Metres, other.Metres), max(home.Seconds, other.Seconds)}
		}
	}
	return route, home, s.Left.Covers(v.Cost(s.From, s.Heading, route).Plus(Cost{home.Metres, home.Seconds * homeAllowance}))
}

// reaches reports whether any route leads to a berth.
func (s *search) reaches(berth int) bool {
	// A sight line may pass where the way home, which follows the cells, cannot.
	return s.home == nil && s.router.open(berth) && s.router.clear(s.From, s.site.Chart.Grid.Centre(berth)) || s.joined(berth)
}

// affords reports whether the budget covers the trip to a berth that can be
// reached, and the way home. Only close calls need the routes themselves.
func (s *search) affords(berth int) bool {
	far := s.around.to(berth)
	if s.home != nil {
		far += s.home.to(berth)
	}
	// The grid's distance is never less than the straightened route's, and
	// under a tenth more in open water.
	if far > 1.15*s.reach(s.Left)+2*s.site.Chart.Grid.Cell {
		return false
	}
	v := s.options.Vehicle
	ample := far
	if v.TurnRadius > 0 {
		ample = 2*far + 20*v.TurnRadius
	}
	if s.Left.Covers(Cost{ample, 2*ample/(v.Speed-math.Hypot(v.Current.X, v.Current.Y)) + 20}) {
		return true
	}
	_, _, ok := s.trip(berth)
	return ok
}
