package planner

import (
	"math"

	"reefnode/site/geo"
)

// sharpest is the most that a route with a turning radius bends at a waypoint.
const sharpest = math.Pi / 6

// steerable returns waypoints through the corners of a route that the vehicle
// can follow: from each corner it turns on a circle until it faces the next.
//
// Every point of the circle is within two radii of the corner, so the result
// stays within two radii of the route, and the router keeps that much clearer.
func (v Vehicle) steerable(from, heading geo.XY, corners []geo.XY) []geo.XY {
	if v.TurnRadius == 0 {
		return corners
	}
	var route []geo.XY
	for _, to := range corners {
		if to == from {
			continue
		}
		first := len(route)
		route = append(v.appendArc(route, from, heading, to), to)
		from, heading = Ends(from, heading, route[first:])
	}
	return route
}

// appendArc adds the chords of a turn toward a point. If the point is inside
// the nearer circle, it turns the other way.
func (v Vehicle) appendArc(route []geo.XY, from, heading, to geo.XY) []geo.XY {
	bend := Turn(heading, Heading(from, to))
	// The chord to a point outside the circle bends by at most asin(length/2r).
	if math.Abs(bend) <= min(sharpest/2, math.Asin(min(1, from.Distance(to)/(2*v.TurnRadius)))) {
		return route
	}
	r, side := v.TurnRadius, math.Copysign(1, bend)
	left := geo.XY{X: -heading.Y, Y: heading.X}
	centre := along(from, left, side*r)
	if centre.Distance(to) < r {
		side = -side
		centre = along(from, left, side*r)
	}
	bearing := func(p geo.XY) float64 { return math.Atan2(p.Y-centre.Y, p.X-centre.X) }
	leave := bearing(to) - side*math.Acos(min(1, r/centre.Distance(to)))
	sweep := math.Mod(side*(leave-bearing(from))+4*math.Pi, 2*math.Pi)
	chords := math.Ceil(sweep / sharpest)
	for i := 1.0; i <= chords; i++ {
		sin, cos := math.Sincos(bearing(from) + side*sweep*i/chords)
		route = append(route, along(centre, geo.XY{X: cos, Y: sin}, r))
	}
	return route
}
