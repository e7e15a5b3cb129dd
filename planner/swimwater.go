package planner

import (
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// ashore is how far from navigable water a swimmer may be, in metres, as on
	// a beach or a reef flat.
	ashore = 300.0
	// A body of water of under this many map cells is a pool, and no way out to sea.
	pool = 25
)

// unsounded stands in for the chart of a site with no depth: all that is mapped,
// and inside any boundary, is taken for water.
func unsounded(s *site.Site) *site.Chart {
	c := &site.Chart{Grid: s.Grid, MinDepth: 1, Margin: site.MinMargin, Depth: make([]float32, len(s.Mapped)), Inside: slices.Clone(s.Mapped)}
	for cell, mapped := range s.Mapped {
		if mapped {
			c.Depth[cell], c.Inside[cell] = 1, s.Inside == nil || s.Inside[cell]
		}
	}
	return c
}

// within marks the mapped cells of which no part is charted deeper than a limit.
func within(s *site.Site, limit float64) []bool {
	shallow := slices.Clone(s.Mapped)
	if s.Chart == nil {
		return shallow
	}
	for i, depth := range s.Chart.Depth {
		// The chart has the shallowest of each part, which the cell's mean may exceed.
		if cell, _ := s.Grid.Index(s.Chart.Grid.Centre(i)); float64(depth) > limit || s.Depth != nil && float64(s.Depth[cell]) > limit {
			shallow[cell] = false
		}
	}
	return shallow
}

// afloat returns a position if it is navigable and its water suits, or else the
// nearest open cell that does.
func (p *Planner) afloat(at geo.XY, suits func(cell int) bool) (geo.XY, bool) {
	c := p.router.chart
	if cell, ok := p.router.entry(at); ok && c.Check(at) == nil && suits(cell) {
		return at, true
	}
	best, least := geo.XY{}, ashore
	left, right, top, bottom := square(c.Grid, at, ashore)
	for y := top; y <= bottom; y++ {
		for cell := y*c.Grid.Width + left; cell <= y*c.Grid.Width+right; cell++ {
			if q := c.Grid.Centre(cell); at.Distance(q) < least && p.router.open(cell) && suits(cell) {
				best, least = q, at.Distance(q)
			}
		}
	}
	return best, least < ashore
}

func (p *Planner) atSea(cell int) bool {
	fine := p.router.chart.Grid.Cells() / p.site.Grid.Cells()
	enough := min(pool, p.site.Grid.Cells()/pool) * fine
	p.around.start(cell, 0)
	p.around.grow(func(float32) bool { return len(p.around.settled) < enough })
	return len(p.around.settled) >= enough
}

func (p *Planner) leadsHome(cell int) bool { return !math.IsInf(p.home.to(cell), 1) }
