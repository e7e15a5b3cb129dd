package planner

import (
	"math/rand/v2"
	"slices"

	"reefnode/site/geo"
)

// These bound the work of a review, whatever the site and the budget.
const (
	// A tour runs at most this many blocks, or stops, ahead.
	horizonBlocks, horizonStops = 100.0, 24
	// firstTries is how many tours are grown from nothing when there is none.
	firstTries = 4
	// Each tour is improved for this many rounds over blocks, then over cells.
	blockRounds, cellRounds = 50, 60
	// reviewAfter is the cells' widths flown before the tour is searched again.
	reviewAfter = 16.0
)

// wholeRoute is the default planner. It keeps a tour that spends the rest of
// the budget on the greatest reduction in the map's error, flies the beginning
// of it, and reviews it as the map learns: the whole over blocks of cells, then
// the next part cell by cell.
type wholeRoute struct {
	targets  []int
	roadmap  *roadmap
	forecast forecast
	tour     []stop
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
	if len(w.tour) == 0 || s.options.Stops > 0 || w.unreviewed >= reviewAfter*s.site.Grid.Cell || w.roadmap.router != s.router {
		if !w.roadmap.serves(s) {
			w.roadmap = newRoadmap(s)
		}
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
	out := max(reviewAfter*cell-w.unreviewed, reviewAfter/2*cell)
	if s.options.Stops > 0 || s.From.Distance(to) < out+reviewAfter/4*cell || !s.router.clear(s.From, to) {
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

func (w *wholeRoute) review(s *search) {
	g := &legs{search: s, forecast: &w.forecast}
	old := w.tour
	w.tour, w.unreviewed = nil, 0
	if g.anchor, g.lead = w.roadmap.nearest(s); g.anchor < 0 {
		return
	}
	t := &touring{legs: g, rng: rand.New(rand.NewPCG(s.options.Seed, uint64(len(s.Visited)))), horizon: s.reach(s.Left)}
	goesHome := false
	if left := s.stopsLeft(); left > 0 {
		t.stopLimit = min(left, horizonStops)
		t.horizon *= float64(t.stopLimit) / float64(left)
	} else if far := horizonBlocks * w.roadmap.grid.Cell; t.horizon > far {
		t.horizon = far
	} else {
		goesHome = s.options.Recovery != nil
	}
	stakes := s.stakes(w.targets)
	look := func(v *view) {
		g.view, g.cache, g.homes = v, map[[2]int32]*leg{}, map[int32]Cost{}
		g.reset(s, v, w.targets, stakes)
		if t.given, t.ending = nil, -1; goesHome {
			t.ending = g.nodeAt(*s.options.Recovery)
		}
		if len(s.Ahead) > 0 {
			t.given = g.sense(s.Ahead[0], slices.Concat(s.Ahead[1:], []geo.XY{s.From}))
		}
	}

	look(w.roadmap.overview())
	var best tour
	for _, c := range old {
		if node := g.nodeAt(s.site.Grid.Centre(c.station)); node >= 0 && (t.stopLimit == 0 || len(best) < t.stopLimit) {
			best = append(best, node)
		}
	}
	best = t.explore(slices.Compact(best))
	if w.roadmap.side > 1 {
		var closer *view
		closer, best = g.closeView(best, t.ending)
		look(closer)
		best, _ = t.improve(best, cellRounds, 1.5*firmest)
	}
	for _, node := range best {
		w.tour = append(w.tour, g.view.stops[node])
	}
}

// explore improves the old tour, or without one returns the best of several.
// New tours are not tried later on: the best of many is mostly the one that the
// blocks flatter most, and the vehicle would dither between them.
func (t *touring) explore(old tour) tour {
	tries := 0
	if len(old) == 0 {
		t.price, tries = 1e-9, firstTries
		old, _ = t.improve(nil, blockRounds/2, firmest)
	}
	t.setPrice(old)
	best, most := t.improve(old, blockRounds, 2*firmest)
	for range tries {
		if fresh, merit := t.improve(nil, blockRounds, 8*firmest); merit > most {
			best, most = fresh, merit
		}
	}
	return best
}
