package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

// lawnmower flies evenly spaced east-west lines over all the mapped water that
// the budget puts in reach: as many lines as it covers, with the transits to and
// from them. It ignores the map.
type lawnmower struct {
	pattern []stop
	// complete means that the budget was not what limited the pattern.
	complete bool
}

func newLawnmower(p *Planner, start int) (strategy, error) {
	budget := p.reach(p.options.Budget.Minus(p.reserve()))
	return mow(p, start, budget, budget), nil
}

// mow lays a pattern over the stations up to out metres from the start.
func mow(p *Planner, start int, out, budget float64) *lawnmower {
	o := p.options
	var rows [][]stop
	for _, s := range p.inReach(start, out, budget) {
		if n := len(rows); n == 0 || rows[n-1][0].station/p.site.Grid.Width != s.station/p.site.Grid.Width {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], s)
	}
	if len(rows) == 0 {
		return &lawnmower{complete: true}
	}
	most := len(rows)
	if o.Stops > 0 {
		// As far between lines as between stops.
		most = min(most, int(math.Round(math.Sqrt(float64(o.Stops)))))
	}
	// lay returns the shortest of the four ways to fly some lines.
	lay := func(lines int) (best []stop, least float64) {
		least = math.Inf(1)
		for corner := range 4 {
			pattern := sweep(rows, lines, corner, o.Stops)
			if length := p.tour(pattern, min(least, budget)); length < least {
				best, least = pattern, length
			}
		}
		return best, least
	}
	// One line is flown, as far as it can be, even if it does not fit.
	fits, over := 1, most+1
	for lines := min(2, most); over-fits > 1; lines = min(2*fits, (fits+over)/2) {
		if math.IsInf(budget, 1) {
			fits = most
		} else if _, length := lay(lines); length <= budget {
			fits = lines
		} else {
			over = lines
		}
	}
	pattern, length := lay(fits)
	// A pattern that is cut short would leave samples untaken.
	if o.Stops > 0 && length > budget && out > p.site.Grid.Cell {
		return mow(p, start, 0.95*out, budget)
	}
	// Rather than leave much of the budget, it starts on one line more and
	// turns for home when it must.
	if o.Stops == 0 && fits < most && length < 0.9*budget {
		pattern, _ = lay(fits + 1)
		return &lawnmower{pattern: pattern}
	}
	return &lawnmower{pattern, fits == most}
}

// sweep lays out lines from one of the four corners. It returns the ends of
// each unbroken stretch, or else that many stops evenly spaced along them all.
func sweep(rows [][]stop, lines, corner, stops int) []stop {
	var along []stop
	for line := range lines {
		row := (2*line + 1) * len(rows) / (2 * lines)
		if corner&1 != 0 {
			row = len(rows) - 1 - row
		}
		first := len(along)
		along = append(along, rows[row]...)
		if (line+corner/2)%2 != 0 {
			slices.Reverse(along[first:])
		}
	}
	var picked []stop
	if stops > 0 {
		stops = min(stops, len(along))
		for i := range stops {
			picked = append(picked, along[(2*i+1)*len(along)/(2*stops)])
		}
		return picked
	}
	beside := func(i, j int) bool {
		return j >= 0 && j < len(along) && (along[i].station-along[j].station == 1 || along[j].station-along[i].station == 1)
	}
	for i, s := range along {
		if !beside(i, i-1) || !beside(i, i+1) {
			picked = append(picked, s)
		}
	}
	return picked
}

// tour returns the distance from the start through a pattern and home. Routing
// is slow on a large site, so legs are taken as straight if that is already
// over a limit, or if the tour is very long and no budget rests on it.
func (p *Planner) tour(pattern []stop, limit float64) float64 {
	const farCells = 5000 // of the chart
	at, chart := p.options.Start, p.site.Chart.Grid
	var corners []geo.XY
	for _, s := range pattern {
		corners = append(corners, chart.Centre(s.berth))
	}
	if p.home != nil {
		corners = append(corners, *p.options.Recovery)
	}
	if straight := Length(at, corners); straight > limit || math.IsInf(p.reach(p.options.Budget), 1) && straight > farCells*chart.Cell {
		return straight
	}
	entry, _ := p.router.entry(at)
	total := 0.0
	for _, s := range pattern {
		total += Length(at, p.search(Request{From: at}, entry).route(s.berth))
		at, entry = p.site.Chart.Grid.Centre(s.berth), s.berth
	}
	return total + Length(at, p.wayHome(at, geo.XY{}, entry))
}

func (l *lawnmower) next(s *search) (stop, error) {
	rest := s.remaining(l.pattern)
	if len(rest) == 0 && l.complete {
		return stop{}, errExhausted
	}
	if len(rest) == 0 {
		return stop{}, errBudget
	}
	goal := rest[0]
	if s.affords(goal.berth) {
		return goal, nil
	}
	return s.partWay(goal)
}

// partWay returns the farthest station toward a goal that the budget covers.
func (s *search) partWay(goal stop) (stop, error) {
	for _, at := range s.around.path(goal.berth) {
		berth, _ := s.site.Chart.Grid.Index(at)
		station, mapped := s.site.MappedCell(at)
		if mapped && !s.isAt(at, station) && s.affords(berth) {
			return stop{station, berth}, nil
		}
	}
	return stop{}, errBudget
}

// isAt reports whether going to a station would be no progress.
func (s *search) isAt(at geo.XY, station int) bool {
	return slices.Contains(s.Visited, station) || s.From.Distance(at) < s.site.Grid.Cell
}
