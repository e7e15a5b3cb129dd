package planner

import (
	"math"
	"slices"
	"time"

	"reefnode/site/geo"
)

// MostMembers is the size of the largest fleet.
const MostMembers = 8

// A peer's route is trusted in full until it is freshFor old, and then less and
// less, until it is dropped at [StaleAfter].
const (
	freshFor   = 5 * time.Minute
	StaleAfter = 30 * time.Minute
)

// Peer is what another vehicle or a diver last said that it would do. Only the
// default planner heeds it.
type Peer struct {
	Member int // from 1, or 0 if it has no number
	// Route is where it was, then its [Plan.Intent].
	Route []geo.XY
	Age   time.Duration // since it was at the first point
	Speed float64       // m/s, or 0 if it is this vehicle's
	// AtStops is set if it samples only at the points of its route. That is
	// assumed of every peer by a vehicle that does so itself.
	AtStops bool
}

// trust is how far news of some age is believed, from 1 to 0.
func trust(age time.Duration) float32 {
	left := max(0, min(1, float64(StaleAfter-age)/float64(StaleAfter-freshFor)))
	return float32(left * left)
}

// currentPeers returns those of a request's peers that are neither stale nor nonsense.
func (s *search) currentPeers() []Peer {
	g := s.site.Grid
	near := func(p geo.XY) bool { return p.Distance(g.Centre(0)) < 2*g.Cell*float64(g.Width+g.Height) }
	var peers []Peer
	for _, p := range s.Peers {
		if len(p.Route) == 0 || p.Age >= StaleAfter || slices.ContainsFunc(p.Route, func(at geo.XY) bool { return !near(at) }) {
			continue
		}
		if !(p.Speed > 0) || math.IsInf(p.Speed, 0) {
			p.Speed = s.options.Vehicle.Speed
		}
		p.Age, p.AtStops = max(0, p.Age), p.AtStops || s.options.Stops > 0
		peers = append(peers, p)
	}
	return peers
}

// reached returns where a route has got to after some metres, and the rest of it.
func reached(from geo.XY, route []geo.XY, metres float64) (geo.XY, []geo.XY) {
	for i, to := range route {
		length := from.Distance(to)
		if metres < length {
			return along(from, Heading(from, to), metres), route[i:]
		}
		from, metres = to, metres-length
	}
	return from, nil
}
