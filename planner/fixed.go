package planner

import (
	"errors"
	"fmt"
	"math"

	"reefnode/site/geo"
)

// fixed visits given stations in order, as the paper's divers did. It goes home
// at the first that the budget does not cover.
type fixed []stop

func newFixed(p *Planner, start int) (strategy, error) {
	if len(p.options.Stations) == 0 {
		return nil, errors.New("the fixed planner has no stations")
	}
	s, st := p.search(Request{From: p.options.Start}, start), newStepper(p)
	var stops fixed
	for i, at := range p.options.Stations {
		c, err := st.stopAt(s, at, false)
		if err != nil {
			return nil, fmt.Errorf("station %d%s", i+1, s.refuse(at, err))
		}
		if len(stops) == 0 || stops[len(stops)-1] != c {
			stops = append(stops, c)
		}
	}
	return stops, nil
}

// stopAt returns the berth nearest to a position, in the same station, or says
// what is wrong with the position, as a phrase that follows "is". If the position
// only stands for its cell, it need not be navigable itself.
func (st stepper) stopAt(s *search, at geo.XY, anywhere bool) (stop, error) {
	hazard := s.router.chart.Check(at)
	if hazard != nil && !anywhere {
		return stop{}, hazard
	}
	station, mapped := s.site.MappedCell(at)
	if !mapped {
		return stop{}, errors.New("outside the mapped area")
	}
	best, least, open := -1, math.Inf(1), false
	for _, offset := range st.offsets {
		berth := s.corner(station) + offset
		if d := at.Distance(s.site.Chart.Grid.Centre(berth)); d < least && s.router.open(berth) {
			if open = true; s.joined(berth) {
				best, least = berth, d
			}
		}
	}
	switch {
	case best >= 0:
		return stop{station, best}, nil
	case open:
		return stop{}, errors.New("cut off from the vehicle by land, shallows or the boundary")
	case hazard != nil:
		return stop{}, hazard
	}
	return stop{}, fmt.Errorf("in water too narrow for a clearance of %g m", s.router.margin)
}

// refuse words the rest of a sentence about a position that cannot be a station.
func (s *search) refuse(at geo.XY, why error) string {
	g := s.site.Grid
	// Thousands of kilometres off, the projection no longer gives the position back.
	if !(at.Distance(s.From) < 1e6) {
		return " is far outside the site: check its lat and lon"
	}
	s.around.grow(everywhere)
	hint := s.nearest(at, "that is mapped and can be reached", func(berth int) bool {
		_, mapped := s.site.MappedCell(s.site.Chart.Grid.Centre(berth))
		return mapped && s.around.distance[berth] < unreached
	})
	return fmt.Sprintf(" at %v is %v%s", g.Unproject(at), why, hint)
}

func (f fixed) next(s *search) (stop, error) {
	rest := s.remaining(f)
	if len(rest) == 0 {
		return stop{}, errExhausted
	}
	return rest[0], nil
}

// remaining returns the part of a pattern that is still to fly. It passes over
// berths that a new chart has closed or cut off, and one that the survey began on.
func (s *search) remaining(pattern []stop) []stop {
	skip := func(c stop) bool { return !s.joined(c.berth) }
	for _, station := range s.Visited {
		for i, c := range pattern {
			if c.station == station {
				pattern = pattern[i+1:]
				break
			}
			if !skip(c) && (i > 0 || !s.isOn(s.options.Start, c)) {
				break
			}
		}
	}
	for len(pattern) > 0 && (skip(pattern[0]) || s.isOn(s.From, pattern[0])) {
		pattern = pattern[1:]
	}
	return pattern
}

func (s *search) isOn(at geo.XY, c stop) bool { return at == s.site.Chart.Grid.Centre(c.berth) }
