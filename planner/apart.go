package planner

import (
	"reefnode/site/geo"
)

// Tours are charged for coming near a peer. It is a preference, on news that is
// late and rough, and no guard against collision.
const (
	// berthWidth is the distance from a peer within which a tour is charged, in metres.
	berthWidth = 50.0
	// Positions are compared every tickSeconds, for mostTicks.
	tickSeconds, mostTicks = 10.0, 60
	// crowdingCharge is the metres of flight that a tick on top of a peer is worth.
	crowdingCharge = 100.0
)

// timetable is where each peer should be at each tick from now.
type timetable [][]geo.XY

func newTimetable(peers []Peer) (t timetable) {
	for tick := 0; tick < mostTicks && len(peers) > 0; tick++ {
		var places []geo.XY
		for _, p := range peers {
			if p.Age < freshFor {
				at, _ := reached(p.Route[0], p.Route[1:], p.Speed*(p.Age.Seconds()+float64(tick)*tickSeconds))
				places = append(places, at)
			}
		}
		t = append(t, places)
	}
	return t
}

// crowding returns the charge, in metres, for a way that is begun after some
// seconds and flown at a speed.
func (t timetable) crowding(from geo.XY, way []geo.XY, after, speed float64) (charge float64) {
	for tick := 1 + int(min(mostTicks, after/tickSeconds)); tick < len(t); tick++ {
		at, rest := reached(from, way, speed*(float64(tick)*tickSeconds-after))
		if rest == nil {
			break
		}
		for _, peer := range t[tick] {
			charge += crowdingCharge * max(0, 1-at.Distance(peer)/berthWidth)
		}
	}
	return charge
}
