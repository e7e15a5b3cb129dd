package loop

import (
	"fmt"
	"math"

	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// A leg is flown over its shallowest point, so a route is cut up to let the depth
// follow the seabed: into legs of at most longestLeg metres, which are halved,
// down to shortestLeg, while that brings some half worthCutting metres lower.
// Each cut costs a stop.
const (
	longestLeg   = 75.0
	shortestLeg  = 15.0
	worthCutting = 1.5
)

// arrivalRadius is how near a waypoint counts as there, in metres. Turning that
// early moves a leg sideways by as much, out of the chart's margin.
func arrivalRadius(c *site.Chart) float64 { return min(1, c.Margin/2) }

// Leg is a straight move that has passed the safety check. Lengths are metres.
type Leg struct {
	To    geo.XY
	Depth float64
	// Floor is the greatest depth at which the vehicle may set out. One that is
	// deeper must first climb on the spot.
	Floor float64
	// WayBack marks a leg from outside the mask, or its margin, into it.
	WayBack bool

	seabed float64 // the least depth of water beside it
}

// Legs cuts a route into legs that follow the seabed, and checks each as the
// loop does before it sends one. A waypoint that repeats the last gives no leg.
func Legs(c *site.Chart, m survey.Mission, from geo.XY, route []geo.XY) ([]Leg, error) {
	var legs []Leg
	depth := 0.0
	for _, to := range route {
		for from != to {
			leg, safe := nextLeg(c, m, from, depth, to)
			if !safe {
				return nil, fmt.Errorf("the leg from %v to %v fails the safety check", c.Grid.Unproject(from), c.Grid.Unproject(to))
			}
			legs, from, depth = append(legs, leg), leg.To, leg.Depth
		}
	}
	return legs, nil
}

// nextLeg checks the first leg of a move from a place and a depth.
func nextLeg(c *site.Chart, m survey.Mission, from geo.XY, depth float64, to geo.XY) (Leg, bool) {
	// A way back is never cut, as it must end in clear water.
	if parts := math.Ceil(from.Distance(to)/max(longestLeg, c.WayBackLimit()) - 1e-9); parts > 1 {
		to = between(from, to, 1/parts)
	}
	leg, safe := checkLeg(c, m, from, to)
	for safe && !leg.WayBack && from.Distance(leg.To) >= 2*shortestLeg {
		middle := between(from, leg.To, 0.5)
		first, firstSafe := checkLeg(c, m, from, middle)
		second, secondSafe := checkLeg(c, m, middle, leg.To)
		// A dive is spread over the whole leg, so it is half done at the middle.
		if !firstSafe || !secondSafe || max(first.Depth-(min(depth, leg.Depth)+leg.Depth)/2, second.Depth-leg.Depth) < worthCutting {
			break
		}
		leg = first
	}
	return leg, safe
}

// checkLeg is the one check on every move. It returns the leg with a depth that
// clears everything within the margin of it, or refuses.
func checkLeg(c *site.Chart, m survey.Mission, from, to geo.XY) (Leg, bool) {
	slack := arrivalRadius(c)
	margin := c.Margin - slack*1.01
	l := Leg{To: to}
	if !c.Clear(from, to, margin) {
		cramped := !c.Clear(from, from, c.Margin+slack)
		if !cramped || !c.Clear(to, to, margin) || !c.WayBack(from, to) {
			return Leg{}, false
		}
		l.WayBack = true
	}
	// Beside a hazard the margin holds less water than the leg itself does.
	return l.over(max(c.Shallowest(from, to, margin), c.MinDepth), m), true
}

// over returns the leg as it is flown over a seabed of some depth.
func (l Leg) over(seabed float64, m survey.Mission) Leg {
	l.seabed = seabed
	l.Depth = min(max(seabed-m.Altitude, min(0.2, seabed/4)), m.DepthLimit)
	l.Floor = l.Depth + min(0.5, (seabed-l.Depth)/2)
	return l
}

func between(a, b geo.XY, share float64) geo.XY {
	return geo.XY{X: a.X + share*(b.X-a.X), Y: a.Y + share*(b.Y-a.Y)}
}
