package planner

import (
	"slices"

	"reefnode/site/geo"
)

// reviewAfter is the cells' widths flown before the tour is searched again.
// News of a peer shortens it, and so does waiting to hear from one.
const reviewAfter, reviewSooner = 16.0, 4.0

// wholeRoute is the default planner. It keeps a tour that spends the rest of
// the budget on the greatest reduction in the map's error, flies the beginning
// of it, and reviews it as the map learns: the whole over blocks of cells, then
// the next part cell by cell.
type wholeRoute struct {
	targets  []int
	roadmap  *roadmap
	forecast forecast
	company  company
	tour     []stop
	// ways holds the waypoints to each stop as of the last review, then those home.
	ways [][]geo.XY
	// unreviewed is the distance flown on the tour since it was last searched.
	unreviewed float64
	// leftover spends what is too little for a tour.
	leftover strategy
}

func newWholeRoute(p *Planner, _ int) (strategy, error) {
	return &wholeRoute{targets: pickTargets(p), leftover: greedy(p)}, nil
}

func (w *wholeRoute) next(s *search) (stop, error) {
	w.pass(s)
	w.company.hear(s)
	if len(w.tour) == 0 || s.options.Stops > 0 || s.diverted || w.due(s) || w.roadmap.router != s.router {
		if !w.roadmap.serves(s) {
			w.roadmap = newRoadmap(s)
		}
		w.company.share(s, w.roadmap)
		w.review(s)
		w.pass(s)
	}
	if w.sampledAll(s) {
		return stop{}, errExhausted
	}
	if len(w.tour) == 0 {
		return w.spendLeftover(s)
	}
	goal := w.shortOf(s, w.tour[0])
	w.unreviewed += s.From.Distance(s.site.Chart.Grid.Centre(goal.berth))
	// The search may overrun the budget a little, and knows routes only roughly.
	if !s.affords(goal.berth) {
		w.tour = nil
		if short, err := s.partWay(goal); err == nil {
			return short, nil
		}
		return w.spendLeftover(s)
	}
	return goal, nil
}

// due reports whether the tour has been flown far enough to search it again.
func (w *wholeRoute) due(s *search) bool {
	cell := s.site.Grid.Cell
	return w.unreviewed >= reviewAfter*cell || w.unreviewed >= reviewSooner*cell && w.company.news(cell)
}

// sampledAll reports whether every cell that can be reached has a sample.
func (w *wholeRoute) sampledAll(s *search) bool {
	r := w.roadmap
	return r.whole && r.side == 1 && !slices.Contains(s.belief.Unlearnt(stationsOf(r.nodes)), 1)
}

func (w *wholeRoute) spendLeftover(s *search) (stop, error) {
	next, err := w.leftover.next(s)
	if err != nil && s.options.Stops == 0 && len(w.roadmap.nodes) > 1 {
		err = errBudget // a station that was visited may still be passed over
	}
	return next, err
}

// shortOf returns a station part of the way along a long, straight leg, where
// the tour will be due for review; or else the goal.
func (w *wholeRoute) shortOf(s *search, goal stop) stop {
	cell, to := s.site.Grid.Cell, s.site.Chart.Grid.Centre(goal.berth)
	after := reviewAfter
	if w.company.flown == 0 && w.company.awaits(s) {
		after = reviewSooner
	}
	out := max(after*cell-w.unreviewed, after/2*cell)
	if s.options.Stops > 0 || s.From.Distance(to) < out+after/4*cell || !s.router.clear(s.From, to) {
		return goal
	}
	if station, mapped := s.site.MappedCell(along(s.From, Heading(s.From, to), out+cell)); mapped {
		onTheWay := func(berth int) bool {
			at := s.site.Chart.Grid.Centre(berth)
			return w.roadmap.covered[berth] && s.router.clear(s.From, at) && s.router.clear(at, to)
		}
		if short, ok := newStepper(s.Planner).berth(s.Planner, station, onTheWay); ok {
			return short
		}
	}
	return goal
}

// pass drops the stops that the vehicle has come to.
func (w *wholeRoute) pass(s *search) {
	here, _ := s.site.Grid.Index(s.From)
	for len(w.tour) > 0 && w.tour[0].station == here {
		w.tour = w.tour[1:]
	}
}
