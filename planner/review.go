package planner

import (
	"math/rand/v2"
	"slices"

	"reefnode/estimator/gp"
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
)

// review searches the tour again, on the map as it now is.
func (w *wholeRoute) review(s *search) {
	g := &legs{search: s, forecast: &w.forecast}
	old := w.tour
	w.tour, w.ways, w.unreviewed, w.company.reviewed = nil, nil, 0, w.company.latest
	if g.anchor, g.lead = w.roadmap.nearest(s); g.anchor < 0 {
		return
	}
	t := &touring{legs: g, rng: rand.New(rand.NewPCG(s.options.Seed, uint64(len(s.Visited)))), horizon: s.reach(s.Left)}
	t.peers = newTimetable(w.company.peers)
	goesHome := false
	if left := s.stopsLeft(); left > 0 {
		t.stopLimit = min(left, horizonStops)
		t.horizon *= float64(t.stopLimit) / float64(left)
	} else if far := min(horizonBlocks*w.roadmap.grid.Cell, s.sprint()); t.horizon > far {
		t.horizon = far
	} else {
		goesHome = s.options.Recovery != nil
	}
	stakes := s.stakes(w.targets)
	g.company, g.expected = &w.company, w.company.expected(s)
	look := func(v *view) {
		g.view, g.cache = v, map[[2]int32]*leg{}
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
	if s.options.Fleet > 1 && len(old) == 0 && t.ending >= 0 && t.ending == g.nodeAt(s.From) {
		best = t.soonest(best)
	}
	if w.roadmap.side > 1 {
		var closer *view
		closer, best = g.closeView(best, t.ending)
		look(closer)
		best, _ = t.improve(best, cellRounds, 1.5*firmest)
	}
	from := int32(here)
	for _, node := range best {
		w.tour, w.ways, from = append(w.tour, g.stops[node]), append(w.ways, g.leg(from, node).way), node
	}
	var home []geo.XY
	if goesHome && from != here {
		home = s.wayHome(g.place(from), geo.XY{}, g.stops[from].berth)
	}
	w.ways = append(w.ways, home)
}

// soonest returns a round trip the way round that gains earlier. Both ways gain
// the same in the end, and a fleet is there to save time.
func (t *touring) soonest(nodes tour) tour {
	early := func(nodes tour) (gain float64) {
		var sensed []gp.Reading
		t.eachLeg(nodes, t.ending, func(_ legKey, l *leg) { sensed = append(sensed, l.sensed...) })
		for quarters := 1; quarters < 4; quarters++ {
			gain += t.fix(sensed[:quarters*len(sensed)/4])
		}
		return gain
	}
	back := slices.Clone(nodes)
	if slices.Reverse(back); t.charge(back).load < t.charge(nodes).load+firmest && early(back) > early(nodes) {
		return back
	}
	return nodes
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
