package planner

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// shunned is the radius, in metres, that a skipped station closes: whatever
	// is wrong with it is likely to be wrong next door.
	shunned = 20.0
	// spacing is the swim between stations that their number is chosen for, in cells.
	spacing = 2.0
)

// Swimmer is what sets a swimmer's plans apart from a vehicle's.
type Swimmer struct {
	Dwell float64 // seconds at each station
	// Deepest is the greatest charted depth, in metres, anywhere in a station's cell.
	Deepest float64
	// Chart is the one to route by: the site's at low water, or nil if it has none.
	Chart *site.Chart
}

// Guide plans for a swimmer, who spends time at each station, may get in and
// out where a vehicle cannot, and does not keep to the route.
type Guide struct {
	planner *Planner
	dwell   float64
	stops   int // the most, or 0
	exit    geo.XY
	shallow []bool // the mapped cells within the depth limit
	skipped []int
}

// SwimRequest is the state of a swim. Left counts seconds alone, and Visited
// has the skipped stations too.
type SwimRequest struct {
	Request
	Skipped []int
	// Keep is the station that the swimmer is making for. It stays the station
	// for as long as the time allows.
	Keep *geo.XY
}

// SwimPlan is a plan, and the seconds to have in hand for the way to the exit:
// Back from where the swimmer is, and After from the station.
type SwimPlan struct {
	Plan
	Back, After float64
	// Astray says that the route begins by crossing what is not navigable.
	Astray bool
}

// Refusal says why a swim with this first plan, or this error, cannot begin.
func (p SwimPlan) Refusal(err error) error {
	switch {
	case err != nil || !p.Over:
		return err
	case p.Why != "":
		return errors.New(p.Why)
	}
	return fmt.Errorf("the time covers no station within the depth limit, with the %.0f s kept for the way to the exit", math.Ceil(p.Back))
}

// NewGuide returns a guide, or says why there can be no swim. o.Recovery is the
// exit. The caller must close it.
func NewGuide(s *site.Site, belief Belief, o Options, swimmer Swimmer) (*Guide, error) {
	own := *s
	if own.Chart = swimmer.Chart; own.Chart == nil {
		own.Chart = unsounded(s)
	}
	g := &Guide{dwell: swimmer.Dwell, stops: o.Stops, exit: *o.Recovery, shallow: within(s, swimmer.Deepest)}
	if own.Mapped = g.shallow; !slices.Contains(g.shallow, true) {
		return nil, fmt.Errorf("no mapped cell is wholly within the depth limit of %g m", swimmer.Deepest)
	}
	for i, at := range o.Stations {
		if cell, mapped := s.MappedCell(at); mapped && !g.shallow[cell] {
			return nil, fmt.Errorf("station %d at %v is deeper than the depth limit", i+1, s.Grid.Unproject(at))
		}
	}
	scout := &Planner{site: &own, options: o}
	scout.useChart(own.Chart)
	out, found := scout.afloat(g.exit, scout.atSea)
	if !found {
		return nil, fmt.Errorf("the exit %v is over %g m from the site's navigable water", s.Grid.Unproject(g.exit), ashore)
	}
	scout.options.Recovery = &out
	scout.useChart(own.Chart)
	in, found := scout.afloat(o.Start, scout.leadsHome)
	if !found {
		return nil, fmt.Errorf("the start %v is over %g m from any navigable water that leads to the exit", s.Grid.Unproject(o.Start), ashore)
	}
	o.Start, o.Recovery, o.Stops = in, &out, g.stations(o.Budget.Seconds, 0, 0, &own, o.Vehicle)
	var err error
	g.planner, err = New(&own, belief, o)
	return g, err
}

// Close ends any program that the planner started.
func (g *Guide) Close() error { return g.planner.Close() }

// stations returns how many more to plan for, with some seconds left of which
// the way back takes some.
func (g *Guide) stations(left, back float64, reached int, s *site.Site, v Vehicle) int {
	n := min(left/(g.dwell+max(g.dwell, spacing*s.Grid.Cell/v.Speed)), (left-back)/g.dwell/2, 1e4)
	if g.stops > 0 {
		n = min(n, float64(g.stops-reached))
	}
	return max(1, int(n))
}

var errAdrift = errors.New("far from any charted way to the exit")

// Next plans the way to a station, or else to the exit.
func (g *Guide) Next(r SwimRequest) (SwimPlan, error) {
	p, v, from := g.planner, g.planner.options.Vehicle, r.From
	var found bool
	if r.From, found = p.afloat(from, p.leadsHome); !found {
		return SwimPlan{}, errAdrift
	}
	r.Pace = max(r.Pace, 1)
	out := *p.options.Recovery
	lead, tail := v.Cost(from, geo.XY{}, []geo.XY{r.From}).Seconds, v.Cost(out, geo.XY{}, []geo.XY{g.exit}).Seconds
	allow := func(seconds float64) float64 { return (seconds+tail)*homeAllowance*r.Pace + p.reserve().Seconds }

	entry, _ := p.router.entry(r.From)
	home := p.wayHome(r.From, geo.XY{}, entry)
	plan := SwimPlan{Astray: r.From != from, Back: allow(lead + v.Cost(r.From, geo.XY{}, home).Seconds)}
	left := r.Left.Seconds
	r.Left = Cost{math.Inf(1), left - (lead+tail*homeAllowance)*r.Pace}
	var err error
	if plan.Plan, err = g.choose(r, entry, left, plan.Back); err != nil {
		return SwimPlan{}, err
	}
	if plan.After = allow(plan.Home.Seconds); plan.Over {
		plan.Route, plan.After = slices.Concat(home, []geo.XY{g.exit}), 0
	}
	if plan.Astray {
		plan.Route = slices.Insert(plan.Route, 0, r.From)
	}
	plan.Route = slices.Compact(plan.Route)
	return plan, nil
}

func (g *Guide) choose(r SwimRequest, entry int, left, back float64) (Plan, error) {
	p, reached := g.planner, len(r.Visited)-len(r.Skipped)
	// after returns the request with some seconds spent standing still.
	after := func(seconds float64) Request {
		less := r.Request
		less.Left.Seconds -= seconds
		return less
	}
	if r.Keep != nil {
		berth, _ := p.site.Chart.Grid.Index(*r.Keep)
		if route, home, ok := p.search(after(g.dwell), entry).trip(berth); ok {
			station, _ := p.site.Grid.Index(*r.Keep)
			return Plan{Route: route, Station: station, Home: home}, nil
		}
	}
	if left < back+g.dwell {
		return Plan{Over: true}, nil
	}
	g.shun(r.Skipped)
	// A new station is chosen with time to spare, so that a slow start does not lose it.
	spare := p.reserve().Seconds
	for n := g.stations(left, back, reached, p.site, p.options.Vehicle); ; n = 1 {
		p.options.Stops = len(r.Visited) + n
		if plan, err := p.Next(after(float64(n)*g.dwell + spare)); err != nil || !plan.Over || n == 1 {
			return plan, err
		}
	}
}

// shun closes the cells about the skipped stations.
func (g *Guide) shun(skipped []int) {
	if slices.Equal(skipped, g.skipped) {
		return
	}
	s := g.planner.site
	g.skipped, s.Mapped = skipped, slices.Clone(g.shallow)
	for _, station := range skipped {
		at := s.Grid.Centre(station)
		left, right, top, bottom := square(s.Grid, at, shunned)
		for y := top; y <= bottom; y++ {
			for cell := y*s.Grid.Width + left; cell <= y*s.Grid.Width+right; cell++ {
				s.Mapped[cell] = s.Mapped[cell] && at.Distance(s.Grid.Centre(cell)) > shunned
			}
		}
	}
	if w, ok := g.planner.strategy.(*wholeRoute); ok {
		w.roadmap, w.tour = nil, nil
	}
}
