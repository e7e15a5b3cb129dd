package ardusub

import (
	"time"

	"reefnode/site/geo"
)

// Upset is how far the vehicle's instruments and its water are from what they
// should be. Unlike a [Failure] it has a size. The zero value is none.
type Upset struct {
	Current geo.XY        // m/s, besides the steady one
	Jump    geo.XY        // m, added to the position that it believes
	Clock   time.Duration // added to the time since it booted
	Range   float64       // m, added to the rangefinder's readings
	Charge  float64       // added to the share of the battery that it reports
	NoGauge bool          // the battery monitor says nothing
	// Rise, if set, is how many metres the seabed stands higher at a place.
	Rise func(geo.LatLon) float64
}

// Upset replaces the upset that is in force.
func (v *Vehicle) Upset(u Upset) { v.upset = u }

func (v *Vehicle) current() vector {
	return vector{X: v.options.Current.X + v.upset.Current.X, Y: v.options.Current.Y + v.upset.Current.Y}
}
