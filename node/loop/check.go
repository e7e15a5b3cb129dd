package loop

import (
	"fmt"
	"math"

	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// longestLeg, in metres, lets the depth follow the seabed along a route.
const longestLeg = 75.0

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
	for _, to := range route {
		for from != to {
			leg, safe := nextLeg(c, m, from, to)
			if !safe {
				return nil, fmt.Errorf("the leg from %v to %v fails the safety check", c.Grid.Unproject(from), c.Grid.Unproject(to))
			}
			legs, from = append(legs, leg), leg.To
		}
	}
	return legs, nil
}

// nextLeg checks the first of the equal parts into which a long move is cut.
func nextLeg(c *site.Chart, m survey.Mission, from, to geo.XY) (Leg, bool) {
	// A way back is never cut, as it must end in clear water.
	if parts := math.Ceil(from.Distance(to)/max(longestLeg, c.WayBackLimit()) - 1e-9); parts > 1 {
		to = between(from, to, 1/parts)
	}
	return checkLeg(c, m, from, to)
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
