package planner

import (
	"errors"
	"fmt"
	"math"

	"reefnode/site/geo"
)

// ErrNoTime is in the refusal of a time budget too small to reach the recovery point.
var ErrNoTime = errors.New("beyond the budget")

// admit refuses a survey that cannot be flown, naming the nearest setting that
// could be. Otherwise it returns the open cell that serves the start.
func (p *Planner) admit() (start int, err error) {
	o, chart := p.options, p.site.Chart
	if current := math.Hypot(o.Vehicle.Current.X, o.Vehicle.Current.Y); !(current < o.Vehicle.Speed) {
		return 0, fmt.Errorf("at %g m/s the vehicle cannot make way against a current of %.2f m/s", o.Vehicle.Speed, current)
	}
	if err := chart.Check(o.Start); err != nil {
		return 0, p.misplaced("start", o.Start, err, p.nearest(o.Start, "", p.router.open))
	}
	start, ok := p.router.entry(o.Start)
	if !ok {
		room := fmt.Sprintf("the margin of %.3g m", chart.Margin)
		if r := o.Vehicle.TurnRadius; r > 0 {
			room += fmt.Sprintf(" and twice the turning radius of %g m", r)
		}
		return 0, fmt.Errorf("the start %v is in water too narrow for %s%s",
			chart.Grid.Unproject(o.Start), room, p.nearest(o.Start, " that is wide enough", p.router.open))
	}
	if o.Recovery == nil {
		return start, nil
	}
	if err := chart.Check(*o.Recovery); err != nil || math.IsInf(p.home.to(start), 0) {
		p.around.start(start, 0)
		p.around.grow(everywhere)
		hint := p.nearest(*o.Recovery, " that the start is joined to", func(cell int) bool { return p.around.distance[cell] < unreached })
		if err != nil {
			return 0, p.misplaced("recovery point", *o.Recovery, err, hint)
		}
		return 0, fmt.Errorf("no navigable route joins the start to the recovery point%s", hint)
	}
	// A vehicle that cannot line up on a cramped recovery point ends in the open
	// water that serves it, which must then be near.
	if end, _ := p.router.entry(*o.Recovery); o.Vehicle.TurnRadius > 0 && o.Recovery.Distance(chart.Grid.Centre(end)) > p.router.wayBackLimit() {
		p.home.grow(everywhere)
		return 0, fmt.Errorf("the recovery point is too far from water in which the vehicle can turn%s",
			p.nearest(*o.Recovery, " that is wide enough", func(cell int) bool { return p.home.distance[cell] < unreached }))
	}
	need := o.Vehicle.Cost(o.Start, geo.XY{}, p.wayHome(o.Start, geo.XY{}, start))
	if need.Metres > o.Budget.Metres {
		return 0, fmt.Errorf("the recovery point is %.0f m away by water, beyond the budget of %.0f m", math.Ceil(need.Metres), o.Budget.Metres)
	}
	if seconds := math.Ceil(need.Seconds * homeAllowance); seconds > o.Budget.Seconds {
		return 0, fmt.Errorf("the recovery point is %.0f s away at %g m/s, with a reserve, %w of %.0f s", seconds, o.Vehicle.Speed, ErrNoTime, o.Budget.Seconds)
	}
	return start, nil
}

// misplaced words a position that is not navigable. The chart knows best what to
// say of one with no water near it.
func (p *Planner) misplaced(name string, at geo.XY, what error, hint string) error {
	if hint == "" {
		return p.site.Chart.Require(name, at)
	}
	return fmt.Errorf("the %s %v is %w%s", name, p.site.Grid.Unproject(at), what, hint)
}

// nearest words the closest chart cell that will do, if one is in the region.
func (p *Planner) nearest(to geo.XY, kind string, suits func(cell int) bool) string {
	g := p.site.Chart.Grid
	best, least := -1, 1e5
	for cell := range g.Cells() {
		if d := to.Distance(g.Centre(cell)); d < least && suits(cell) {
			best, least = cell, d
		}
	}
	if best < 0 {
		return ""
	}
	return fmt.Sprintf("; the nearest navigable water%s is at %v", kind, g.Unproject(g.Centre(best)))
}
