package planner

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

// Berth is where a vehicle can halt in a mapped cell.
type Berth struct {
	Station int // the cell of the site's grid
	At      geo.XY
	// Far is how far it is by water from the position given to [Water], if any.
	Far float64
}

// Water lists, in order of station, the berths that a vehicle can travel
// between: those joined to a position, or if that is nil, the largest such set.
func Water(s *site.Site, v Vehicle, from *geo.XY) ([]Berth, error) {
	if s.Chart == nil {
		return nil, site.ErrNoChart
	}
	p := &Planner{site: s, options: Options{Vehicle: v}}
	p.useChart(s.Chart)
	body := func(cell int) []Berth {
		p.around.start(cell, 0)
		p.around.grow(everywhere)
		best := map[int]Berth{}
		for _, i := range p.around.settled {
			at := s.Chart.Grid.Centre(int(i))
			station, mapped := s.MappedCell(at)
			centre := s.Grid.Centre(station)
			if old, ok := best[station]; mapped && (!ok || at.Distance(centre) < old.At.Distance(centre)) {
				best[station] = Berth{station, at, float64(p.around.distance[i])}
			}
		}
		return slices.SortedFunc(maps.Values(best), func(a, b Berth) int { return a.Station - b.Station })
	}
	if from != nil {
		entry, ok := p.router.entry(*from)
		if !ok {
			return nil, fmt.Errorf("%v is in water too narrow for the vehicle%s", s.Grid.Unproject(*from), p.nearest(*from, "wide enough", p.router.open))
		}
		return body(entry), nil
	}
	var largest []Berth
	seen := make([]bool, s.Chart.Grid.Cells())
	for cell := range seen {
		if seen[cell] || !p.router.open(cell) {
			continue
		}
		if all := body(cell); len(all) > len(largest) {
			largest = all
		}
		for _, i := range p.around.settled {
			seen[i] = true
		}
	}
	if largest == nil {
		return nil, errors.New("no mapped water is wide and deep enough for the vehicle")
	}
	return largest, nil
}
