package ardusub

import (
	"time"

	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

// Model is a kind of vehicle.
type Model string

// The models. The zero value is a GPSSub.
const (
	GPSSub Model = "sub"  // ArduSub with a position at every depth, as from a towed or acoustic GPS
	DVLSub Model = "dvl"  // ArduSub that dead-reckons, with a GPS that works afloat and that its EKF does not use
	Boat   Model = "boat" // ArduRover
)

// Models lists the models by name.
var Models = []string{string(GPSSub), string(DVLSub), string(Boat)}

// DefaultEndurance outlasts any survey.
const DefaultEndurance = 100 * time.Hour

// Options describes a vehicle and its water.
type Options struct {
	Start  geo.LatLon
	Model  Model
	System byte    // MAVLink id; default 1
	Speed  float64 // m/s, the most through the water, and along a leg; default 1
	// Current is steady, in m/s to the east and north.
	Current geo.XY

	// Drift is how far a DVLSub's reported position strays from the true one for
	// each metre that it travels, to the east and north. It never cancels out.
	Drift geo.XY
	// NoOrigin makes a DVLSub report 0,0 until it is told where it started.
	NoOrigin bool

	// Seabed gives the depth of water at a place and a time since the start, or NaN
	// where it is not known. Without it the sea is bottomless, and the vehicle has
	// no rangefinder.
	Seabed func(geo.LatLon, time.Duration) float64
	// Endurance is how long a full battery lasts while armed.
	Endurance time.Duration

	// Params overrides parameters; see CheckParam.
	Params map[string]float64
	// Key and Clock sign the link, as in autopilot.Options.
	Key   *mavlink.Key
	Clock func() time.Time
}
