package planner

import (
	"errors"
	"fmt"
	"math"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

// Names lists the planners that [New] knows.
var Names = []string{"info-gain", "lawnmower"}

// Belief is all that a planner may know of the map.
type Belief interface {
	Joint(candidates, targets []int) []estimator.Joint
}

// Options are fixed for a survey.
type Options struct {
	Name     string
	Step     float64 // metres that info-gain looks ahead
	Seed     uint64
	Start    geo.XY
	Recovery *geo.XY // nil if the survey may end anywhere
	Budget   float64 // metres in all, or +Inf
	Stops    int     // samples to take, or 0 to sample all along the way
}

// Request is the state of a survey.
type Request struct {
	From      geo.XY
	Remaining float64 // metres of budget; 0 asks for the way home
	Visited   []int   // the stations reached so far, in order
}

// Plan is where to go.
type Plan struct {
	Route []geo.XY
	// Station is the cell of the site's grid that Route ends in, unless the
	// survey is Over, when Route leads to the recovery point, if there is one.
	Station int
	Over    bool
	// Home is the distance from the station to the recovery point.
	Home float64
	// Exhausted means that it is over for want of stations, not of budget.
	Exhausted bool
}

// strategy is one way of choosing stations.
type strategy interface {
	// next picks from what s offers. If it finds nothing, exhausted says
	// whether that would be so with any budget.
	next(s *search) (station stop, found, exhausted bool)
}

// stop is a station, and the chart cell in it where the vehicle halts.
type stop struct{ station, berth int }

// Planner plans one survey. It is not safe for concurrent use.
type Planner struct {
	site     *site.Site
	options  Options
	router   *router
	home     *flood // from the recovery point; nil without one
	around   *flood // from the vehicle
	strategy strategy
}

// ErrStranded means that no legal leg leads on from the vehicle's position.
var ErrStranded = errors.New("no safe route from here")

// New returns a planner, or says why the survey cannot be flown.
func New(s *site.Site, belief Belief, o Options) (*Planner, error) {
	if s.Chart == nil {
		return nil, site.ErrNoChart
	}
	p := &Planner{site: s, options: o, router: newRouter(s.Chart)}
	p.around = p.router.newFlood()
	start, err := p.berth("start", o.Start)
	if err != nil {
		return nil, err
	}
	if o.Recovery != nil {
		end, err := p.berth("recovery point", *o.Recovery)
		if err != nil {
			return nil, err
		}
		p.home = p.router.newFlood()
		p.home.start(end, o.Recovery.Distance(s.Chart.Grid.Centre(end)))
		if math.IsInf(p.home.to(start), 0) {
			return nil, errors.New("no navigable route joins the start to the recovery point")
		}
		if need := Length(o.Start, p.wayHome(o.Start, start)); need > o.Budget {
			return nil, fmt.Errorf("the recovery point is %.0f m away by water, beyond the budget of %.0f m", math.Ceil(need), o.Budget)
		}
	}
	switch o.Name {
	case "info-gain":
		p.strategy = newInfoGain(s, belief, o)
	case "lawnmower":
		p.strategy = newLawnmower(p, start)
	default:
		return nil, fmt.Errorf("unknown planner %q: choose from %v", o.Name, Names)
	}
	return p, nil
}

// berth returns the open cell that serves a named position.
func (p *Planner) berth(name string, at geo.XY) (int, error) {
	if err := p.site.Chart.Require(name, at); err != nil {
		return 0, err
	}
	cell, ok := p.router.entry(at)
	if !ok {
		return 0, fmt.Errorf("the %s %v is in water too narrow for the margin of %g m", name, p.site.Grid.Unproject(at), p.site.Chart.Margin)
	}
	return cell, nil
}

// reserve is the budget held back, in metres, for the error of navigation.
func (p *Planner) reserve() float64 {
	if math.IsInf(p.options.Budget, 0) {
		return 0
	}
	return 2 + 0.005*p.options.Budget
}

// Next plans the way to the next station, or home.
func (p *Planner) Next(r Request) (Plan, error) {
	entry, ok := p.router.entry(r.From)
	if !ok || p.home != nil && math.IsInf(p.home.to(entry), 0) {
		return Plan{}, ErrStranded
	}
	s := p.search(r, entry)
	plan := Plan{Over: true}
	if s.Remaining > 0 {
		next, found, exhausted := p.strategy.next(s)
		if found {
			return Plan{Route: s.route(next.berth), Station: next.station, Home: s.homeFrom(next.berth)}, nil
		}
		plan.Exhausted = exhausted
	}
	if p.home != nil {
		plan.Route = p.wayHome(r.From, entry)
	}
	return plan, nil
}

func (p *Planner) wayHome(from geo.XY, entry int) []geo.XY {
	path := p.home.path(entry)
	// A recovery point within the margin of a hazard is served by the open
	// cell beside it.
	if c := p.site.Chart; c.Clear(path[len(path)-1], *p.options.Recovery, c.Margin) {
		path = append(path, *p.options.Recovery)
	}
	return p.router.straighten(from, path)
}
