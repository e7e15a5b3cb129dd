package planner

import (
	"cmp"
	"math"
	"slices"
	"time"

	"reefnode/site/geo"
)

const (
	// mostExpected bounds the peers' samples that a review allows for.
	mostExpected = 256
	// othersWorth is what a reading counts for in the sector of a member that has
	// not been heard from.
	othersWorth = 0.01
	// wideOf is how many cells a route must move to be news.
	wideOf = 8
)

// company is what the default planner remembers of the rest of its fleet.
type company struct {
	peers []Peer // of the request in hand
	// By member, once it has sent a route: the last, and the one that the tour was
	// last searched against.
	latest, reviewed [MostMembers + 1][]geo.XY
	// trail is where members have been, until their samples come.
	trail []expected

	// A fleet with one start parts by these bearings from it, one for each member.
	sectors []float64
	// flown is the metres since the start, where the last request was from.
	flown float64
	last  geo.XY
}

// expected is a sample that a peer will take, or has taken and not yet sent.
type expected struct {
	cell int
	// precision is in units of one over the noise of a sample.
	precision float32
}

// hear takes in a request's peers.
func (c *company) hear(s *search) {
	if c.last != (geo.XY{}) {
		c.flown += c.last.Distance(s.From)
	}
	c.last, c.peers = s.From, s.currentPeers()
	for i, p := range c.peers {
		// Two that were given one number cannot be followed from one request to the next.
		if p.Member < 1 || p.Member > MostMembers || slices.ContainsFunc(c.peers[:i], func(q Peer) bool { return q.Member == p.Member }) {
			continue
		}
		old := c.latest[p.Member]
		if len(old) > 1 && old[0] != p.Route[0] {
			c.trail = append(c.trail, s.expect(flownTo(old, p.Route[0]), p.AtStops, 1)...)
		}
		// One that is waiting to start has said nothing of where it will go.
		if old != nil || len(p.Route) > 1 {
			c.latest[p.Member] = slices.Clone(p.Route)
		}
	}
	c.trail = c.trail[max(0, len(c.trail)-4*mostExpected):]
}

// flownTo returns the part of a route that has led to a place: as far as the
// first leg that passes about as near as any.
func flownTo(route []geo.XY, at geo.XY) []geo.XY {
	best, least := 0, at.Distance(route[0])
	for i := 1; i < len(route); i++ {
		if d := offLine(at, route[i-1], route[i]); d < least/2 {
			best, least = i-1, d
		}
	}
	return append(slices.Clip(route[:best+1]), at)
}

// offLine returns the distance from p to the leg from a to b.
func offLine(p, a, b geo.XY) float64 {
	way := Heading(a, b)
	return p.Distance(along(a, way, max(0, min(a.Distance(b), dot(way, geo.XY{X: p.X - a.X, Y: p.Y - a.Y})))))
}

// expect lists the samples along a peer's route.
func (s *search) expect(route []geo.XY, atStops bool, trust float32) (all []expected) {
	add := func(p geo.XY, noise float32) {
		if cell, mapped := s.site.MappedCell(p); mapped {
			all = append(all, expected{cell, trust / (sharedNoise + noise)})
		}
	}
	if atStops {
		for _, p := range route[1:] {
			add(p, stopNoise)
		}
		return all
	}
	// A route comes too roughly to say how near the middle of a cell it passes.
	walk(route[0], route[1:], s.site.Grid.Cell, func(p geo.XY, _ float64) { add(p, passNoise(0.15, 1)) })
	return all
}

// expected returns the samples that the peers will add to the map.
func (c *company) expected(s *search) []expected {
	if len(c.peers) == 0 && len(c.trail) == 0 {
		return nil
	}
	left := s.belief.Unlearnt(cellsOf(c.trail))
	var all []expected
	for i, e := range c.trail {
		if left[i] == 1 {
			all = append(all, e)
		}
	}
	c.trail = slices.Clone(all)
	for _, p := range c.peers {
		all = append(all, s.expect(p.Route, p.AtStops, trust(p.Age))...)
	}
	// Of many, each that is kept stands for its neighbours on the route.
	var few []expected
	for run := range slices.Chunk(all, 1+len(all)/(mostExpected+1)) {
		kept := expected{cell: run[len(run)/2].cell}
		for _, e := range run {
			kept.precision += e.precision
		}
		few = append(few, kept)
	}
	return few
}

func cellsOf(all []expected) []int {
	cells := make([]int, len(all))
	for i, e := range all {
		cells[i] = e.cell
	}
	return cells
}

// news reports whether a member means to go well wide of where it did at the
// last review.
func (c *company) news(cell float64) bool {
	for member, route := range c.latest {
		old := c.reviewed[member]
		if route != nil && old == nil {
			return true
		}
		for _, p := range route {
			least := p.Distance(old[0])
			for i := 1; i < len(old); i++ {
				least = min(least, offLine(p, old[i-1], old[i]))
			}
			if least > wideOf*cell {
				return true
			}
		}
	}
	return false
}

// awaits reports whether any member has yet to be heard from, and still might be.
func (c *company) awaits(s *search) bool {
	for member := 1; member <= len(c.sectors); member++ {
		if c.claim(s, member) > 0 {
			return true
		}
	}
	return false
}

// claim is how firmly a member's sector is left to it, from 1 to 0.
func (c *company) claim(s *search, member int) float32 {
	if member == s.options.Member || c.latest[member] != nil {
		return 0
	}
	return trust(time.Duration(c.flown / s.options.Vehicle.Speed * float64(time.Second)))
}

// sprint returns how far ahead a member looks, in metres. A fleet is there to save
// time, so until its members have together flown a little more than one budget, each
// looks only that far, and leaves nothing good for the way back.
func (s *search) sprint() float64 {
	whole := s.reach(s.options.Budget)
	if stage := 1.2 * whole / float64(s.options.Fleet); s.options.Fleet > 1 && whole-s.reach(s.Left) < stage {
		return max(stage, closeLength*s.site.Grid.Cell)
	}
	return math.Inf(1)
}

// share cuts the water in reach into sectors of equal area about the start. It
// takes no account of the map or the seed, so that members agree on it although
// each has samples and a position of its own.
func (c *company) share(s *search, r *roadmap) {
	fleet := s.options.Fleet
	if fleet < 2 || s.options.Member < 1 || c.sectors != nil || len(r.spots) == 0 {
		return
	}
	var bearings []float64
	for _, p := range r.spots {
		bearings = append(bearings, s.bearing(p))
	}
	slices.SortFunc(bearings, cmp.Compare)
	for member := range fleet {
		c.sectors = append(c.sectors, bearings[member*len(bearings)/fleet])
	}
}

// bearing is from the start, clockwise from the grid's south, −π to π.
func (s *search) bearing(p geo.XY) float64 {
	return math.Atan2(p.X-s.options.Start.X, p.Y-s.options.Start.Y)
}

// worth is what a reading at a place counts for, given whose sector it is in.
func (c *company) worth(s *search, p geo.XY) float32 {
	if c.sectors == nil {
		return 1
	}
	member, _ := slices.BinarySearch(c.sectors[1:], s.bearing(p))
	return float32(math.Pow(othersWorth, float64(c.claim(s, member+1))))
}
