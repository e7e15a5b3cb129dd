package planner

import (
	"math"

	"reefnode/site/geo"
)

// Cost is what a route takes, or what a budget allows; +Inf is no limit.
type Cost struct{ Metres, Seconds float64 }

// Unlimited is the budget that covers anything.
var Unlimited = Cost{math.Inf(1), math.Inf(1)}

// Plus returns c + d.
func (c Cost) Plus(d Cost) Cost { return Cost{c.Metres + d.Metres, c.Seconds + d.Seconds} }

// Minus returns c − d.
func (c Cost) Minus(d Cost) Cost { return Cost{c.Metres - d.Metres, c.Seconds - d.Seconds} }

// Covers reports whether a budget is enough for d.
func (c Cost) Covers(d Cost) bool { return d.Metres <= c.Metres && d.Seconds <= c.Seconds }

// turnRate is how fast a vehicle that can turn on the spot does so, in rad/s.
const turnRate = math.Pi / 6

// Vehicle says how the vehicle moves. Directions are on the site's grid.
type Vehicle struct {
	Speed      float64 // m/s through the water
	TurnRadius float64 // metres, or 0 if it turns on the spot
	Current    geo.XY  // m/s, slower than Speed
	// It flies Altitude above the seabed, but no deeper than DepthLimit.
	Altitude, DepthLimit float64
}

// Cost predicts a route from a position and a heading, which is a unit vector,
// or zero if unknown.
func (v Vehicle) Cost(from, heading geo.XY, route []geo.XY) Cost {
	var total Cost
	for _, to := range route {
		length := from.Distance(to)
		if length == 0 {
			continue
		}
		way := Heading(from, to)
		total.Metres += length
		total.Seconds += length/v.groundSpeed(way) + v.turnTime(heading, way)
		from, heading = to, way
	}
	return total
}

// groundSpeed along a unit vector d is c·d + √(speed² − (c×d)²) in a current c.
// An autopilot holds its speed over the ground, so a fair current adds nothing.
func (v Vehicle) groundSpeed(d geo.XY) float64 {
	across := cross(v.Current, d)
	return min(v.Speed, dot(v.Current, d)+math.Sqrt(v.Speed*v.Speed-across*across))
}

// turnTime is what a corner adds. With a turning radius the arc is in the route.
func (v Vehicle) turnTime(heading, way geo.XY) float64 {
	if v.TurnRadius > 0 {
		return 0
	}
	return math.Abs(Turn(heading, way)) / turnRate
}

// Heading returns the unit vector from a to b, or zero if they coincide.
func Heading(a, b geo.XY) geo.XY {
	length := a.Distance(b)
	if length == 0 {
		return geo.XY{}
	}
	return geo.XY{X: (b.X - a.X) / length, Y: (b.Y - a.Y) / length}
}

// Turn returns the angle from one heading to another in radians, to the left
// positive, or 0 if either is unknown.
func Turn(from, to geo.XY) float64 {
	if from == (geo.XY{}) || to == (geo.XY{}) {
		return 0
	}
	return math.Atan2(cross(from, to), dot(from, to))
}

// Ends returns the position and the heading after a route.
func Ends(from, heading geo.XY, route []geo.XY) (at, facing geo.XY) {
	for _, to := range route {
		if to != from {
			from, heading = to, Heading(from, to)
		}
	}
	return from, heading
}

// Length returns the distance from a position along a route.
func Length(from geo.XY, route []geo.XY) float64 {
	total := 0.0
	for _, p := range route {
		total, from = total+from.Distance(p), p
	}
	return total
}

func dot(a, b geo.XY) float64   { return a.X*b.X + a.Y*b.Y }
func cross(a, b geo.XY) float64 { return a.X*b.Y - a.Y*b.X }

// along returns the point a distance from p in the direction of a unit vector.
func along(p, way geo.XY, distance float64) geo.XY {
	return geo.XY{X: p.X + distance*way.X, Y: p.Y + distance*way.Y}
}
