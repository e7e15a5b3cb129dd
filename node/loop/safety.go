package loop

import (
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// arrivalRadius is how near a waypoint counts as there, in metres. Turning that
// early moves a leg sideways by as much, out of the chart's margin.
func arrivalRadius(c *site.Chart) float64 { return min(1, c.Margin/2) }

// leg is a straight move that has passed the safety check.
type leg struct {
	to    geo.XY
	depth float64
	// floor is the greatest depth at which the vehicle may set out.
	floor float64
	// wayBack marks a leg from outside the mask, or its margin, into it.
	wayBack bool
}

// checkLeg is the one check on every move. It returns the leg with a depth that
// clears everything within the margin of it, or refuses.
func checkLeg(c *site.Chart, m survey.Mission, from, to geo.XY) (leg, bool) {
	slack := arrivalRadius(c)
	margin := c.Margin - slack*1.01
	l := leg{to: to}
	if !c.Clear(from, to, margin) {
		cramped := !c.Clear(from, from, c.Margin+slack)
		if !cramped || !c.Clear(to, to, margin) || !c.WayBack(from, to) {
			return leg{}, false
		}
		l.wayBack = true
	}
	// Beside a hazard the margin holds less water than the leg itself does.
	seabed := max(c.Shallowest(from, to, margin), c.MinDepth)
	l.depth = min(max(seabed-m.Altitude, min(0.2, seabed/4)), m.DepthLimit)
	l.floor = l.depth + min(0.5, (seabed-l.depth)/2)
	return l, true
}
