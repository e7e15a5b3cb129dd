package planner

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

// Belief is all that a planner may know of the map.
type Belief interface {
	Joint(candidates, targets []int) []estimator.Joint
	Cover(cells []int) estimator.Moments
	Likely(cells []int) []float32
	Unlearnt(cells []int) []float32
}

// Options are fixed for a survey.
type Options struct {
	Name     string
	Step     float64 // the paper's radius, in metres
	Seed     uint64
	Start    geo.XY
	Recovery *geo.XY // nil if the survey may end anywhere
	Budget   Cost
	Stops    int // samples to take, or 0 to sample all along the way
	Vehicle  Vehicle
	Stations []geo.XY // what the fixed planner follows
	Focus    Focus
	// Member is this one's number, from 1, in a Fleet of that many. Both are 0
	// for a vehicle that sets out alone.
	Member, Fleet int
}

// Request is the state of a survey.
type Request struct {
	From    geo.XY
	Heading geo.XY // a unit vector, or zero if unknown
	// Left is the budget that will be left at From; zero asks for the way home.
	Left Cost
	// Pace is how many times longer routes take than [Vehicle.Cost] says; 0 is 1.
	Pace    float64
	Visited []int // the stations reached so far, in order, with the one at From
	// Ahead is set if the vehicle is still on its way to From: its position,
	// then the waypoints left. What it will sense there is not yet in the map.
	Ahead []geo.XY
	// Chart replaces the site's, on the same grid, unless it is nil. It must not
	// change once given: pass a new one.
	Chart *site.Chart
	Peers []Peer
	// Look is a place that an operator wants seen next, or nil.
	Look *geo.XY
}

// Plan is where to go.
type Plan struct {
	Route []geo.XY
	// Station is the cell of the site's grid that Route ends in, unless the
	// survey is Over, when Route leads to the recovery point, if there is one.
	Station int
	Over    bool
	// Why says why it is over. It is empty if the budget is the reason.
	Why string
	// Home is the cost from the station to the recovery point, at a Pace of 1.
	Home Cost
	// Intent is at most [MostIntent] corners of the way that the vehicle means to
	// go from here on. It is for peers to plan around, and is not safe to fly.
	Intent []geo.XY
	Look   LookAnswer
}

// NothingLeft is the [Plan.Why] of a survey that has run out of stations.
const NothingLeft = "no stations left"

// strategy is one way of choosing stations. If it is an [io.Closer], it is
// closed when the planner is done with it.
type strategy interface {
	// next picks from what s offers. Any error ends the survey, by way of the
	// recovery point.
	next(s *search) (stop, error)
}

var (
	errBudget    = errors.New("") // no station is within the budget
	errExhausted = errors.New(NothingLeft)
)

// stop is a station, and the chart cell in it where the vehicle halts.
type stop struct{ station, berth int }

// Planner plans one survey. It is not safe for concurrent use.
type Planner struct {
	site     *site.Site
	belief   Belief
	options  Options
	router   *router
	home     *flood // from the recovery point; nil without one
	around   *flood // from the vehicle
	strategy strategy
	diverted bool // the last station was an operator's, not the strategy's
}

// ErrStranded means that no legal leg leads on from the vehicle's position.
var ErrStranded = errors.New("no safe route from here")

// New returns a planner, or says why the survey cannot be flown. The caller
// must close it.
func New(s *site.Site, belief Belief, o Options) (*Planner, error) {
	if s.Chart == nil {
		return nil, site.ErrNoChart
	}
	name, _, _ := strings.Cut(o.Name, ":")
	known := slices.IndexFunc(strategies, func(k kind) bool { return k.name == name })
	if known < 0 {
		return nil, fmt.Errorf("unknown planner %q: choose from %s", o.Name, strings.Join(Names(), ", "))
	}
	p := &Planner{site: s, belief: belief, options: o}
	p.useChart(s.Chart)
	start, err := p.admit()
	if err != nil {
		return nil, err
	}
	if p.strategy, err = strategies[known].build(p, start); err != nil {
		return nil, err
	}
	return p, nil
}

// Close ends any program that the planner started.
func (p *Planner) Close() error {
	if c, ok := p.strategy.(io.Closer); ok {
		return c.Close()
	}
	return nil
}

// useChart sets up routing. If the recovery point has no open water beside it,
// the flood from there reaches nothing.
func (p *Planner) useChart(c *site.Chart) {
	p.router = newRouter(c, p.options.Vehicle.TurnRadius)
	p.around = p.router.newFlood()
	if at := p.options.Recovery; at != nil {
		p.home = p.router.newFlood()
		if end, ok := p.router.entry(*at); ok {
			p.home.start(end, at.Distance(c.Grid.Centre(end)))
		}
	}
}

// Next plans the way to the next station, or home.
func (p *Planner) Next(r Request) (Plan, error) {
	if r.Chart == nil {
		r.Chart = p.site.Chart
	}
	if r.Chart != p.router.chart {
		p.useChart(r.Chart)
	}
	entry, ok := p.router.entry(r.From)
	if !ok || p.home != nil && math.IsInf(p.home.to(entry), 0) {
		return Plan{}, ErrStranded
	}
	s := p.search(r, entry)
	plan := s.plan()
	plan.Intent = s.intent(plan)
	return plan, nil
}

func (s *search) plan() (plan Plan) {
	if s.Look != nil {
		if plan = s.look(*s.Look); plan.Look == Looking {
			s.diverted = true
			return plan
		}
	}
	if s.Left.Metres > 0 && s.Left.Seconds > 0 {
		next, err := s.strategy.next(s)
		s.diverted = false
		// Whatever a strategy believes, the way home is checked here.
		if err != nil {
			plan.Why = err.Error()
		} else if route, home, ok := s.trip(next.berth); ok {
			return Plan{Route: route, Station: next.station, Home: home, Look: plan.Look}
		}
	}
	plan.Over, plan.Route = true, s.wayHome(s.From, s.Heading, s.entry)
	return plan
}
