package planner

import "reefnode/site/geo"

// wayHome returns the route to the recovery point from a position that enters
// open water at a cell, or nil if there is no recovery point.
func (p *Planner) wayHome(from, heading geo.XY, entry int) []geo.XY {
	if p.home == nil {
		return nil
	}
	p.home.to(entry)
	path := p.home.path(entry)
	// A recovery point within the margin of a hazard is served by the open
	// cell beside it.
	if p.router.clear(path[len(path)-1], *p.options.Recovery) {
		path = append(path, *p.options.Recovery)
	}
	v := p.options.Vehicle
	route := v.steerable(from, heading, p.router.straighten(from, path))
	if v.TurnRadius == 0 {
		return route
	}
	// The last approach needs no room to turn round.
	if direct, ok := p.approach(from, heading); ok && !p.router.clear(*p.options.Recovery, *p.options.Recovery) {
		return direct
	}
	last, _ := p.approach(Ends(from, heading, route))
	return append(route, last...)
}

// approach returns a turn and a straight run to the recovery point, if the
// chart's own margin allows them.
func (p *Planner) approach(from, heading geo.XY) ([]geo.XY, bool) {
	c, route := p.router.chart, p.options.Vehicle.steerable(from, heading, []geo.XY{*p.options.Recovery})
	for _, to := range route {
		if !c.Clear(from, to, c.Margin) {
			return nil, false
		}
		from = to
	}
	return route, true
}
