package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// search is the planner's view from one position.
type search struct {
	*Planner
	Request
}

func (p *Planner) search(r Request, entry int) *search {
	r.Remaining -= p.reserve()
	p.around.start(entry, r.From.Distance(p.site.Chart.Grid.Centre(entry)))
	return &search{p, r}
}

// route returns the waypoints to a berth that can be reached.
func (s *search) route(berth int) []geo.XY {
	if to := s.site.Chart.Grid.Centre(berth); s.site.Chart.Clear(s.From, to, s.site.Chart.Margin) {
		return []geo.XY{to}
	}
	s.around.to(berth)
	path := s.around.path(berth)
	slices.Reverse(path)
	return s.router.straighten(s.From, path)
}

// affords reports whether the budget covers a trip of some length to a berth,
// and the way home from there.
func (s *search) affords(berth int, trip float64) bool {
	if s.home == nil || math.IsInf(s.Remaining, 1) {
		return trip <= s.Remaining
	}
	// The grid's distance is never less than the straightened route's, and
	// under a tenth more in open water, so only close calls need the route.
	left, far := s.Remaining-trip, s.home.to(berth)
	if far <= left || far > 1.15*left {
		return far <= left
	}
	return s.homeFrom(berth) <= left
}

// homeFrom returns the length of the route from a berth to the recovery point.
func (p *Planner) homeFrom(berth int) float64 {
	if p.home == nil {
		return 0
	}
	p.home.to(berth)
	centre := p.site.Chart.Grid.Centre(berth)
	return Length(centre, p.wayHome(centre, berth))
}

// stops groups chart cells by the mapped cell that they are in, and picks the
// most central of each group. The result is in order of station.
func (p *Planner) stops(berths []int32) []stop {
	g, chart := p.site.Grid, p.site.Chart.Grid
	k := chart.Width / g.Width
	offCentre := func(berth int) int {
		dx, dy := 2*(berth%chart.Width%k)-(k-1), 2*(berth/chart.Width%k)-(k-1)
		return dx*dx + dy*dy
	}
	var all []stop
	for _, b := range berths {
		berth := int(b)
		if station := berth/chart.Width/k*g.Width + berth%chart.Width/k; p.site.Mapped[station] {
			all = append(all, stop{station, berth})
		}
	}
	slices.SortFunc(all, func(a, b stop) int {
		if a.station != b.station {
			return a.station - b.station
		}
		return (offCentre(a.berth)-offCentre(b.berth))*len(p.router.open) + a.berth - b.berth
	})
	return slices.CompactFunc(all, func(a, b stop) bool { return a.station == b.station })
}
