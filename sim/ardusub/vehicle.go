package ardusub

import (
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

// system is the vehicle's MAVLink system id.
const system = 1

// Options describes a vehicle.
type Options struct {
	Start geo.LatLon
	Speed float64 // m/s along a leg; default 1
}

// Truth is the vehicle's real state, whatever it reports.
type Truth struct {
	At    geo.LatLon
	Depth float64 // m, positive down
	Mode  autopilot.Mode
	Armed bool
}

// Vehicle is one simulated sub. It is not safe for concurrent use.
type Vehicle struct {
	in      *mavlink.Decoder
	out     *mavlink.Encoder
	streams streams
	now     time.Duration // since boot

	mode  autopilot.Mode
	armed bool
	fence func(geo.LatLon) bool
	fix   fix

	utm      geo.Projection
	speed    float64
	place    vector
	at       geo.LatLon // place, unprojected
	velocity vector     // over the last step
	heading  vector     // level, of unit length: the last direction of travel
	motion   motion     // nil while holding still
}

// New returns a vehicle at the surface, armed, in GUIDED, with a good position.
func New(o Options) *Vehicle {
	if !(o.Speed > 0) {
		o.Speed = 1
	}
	utm, _ := geo.ByEPSG(geo.UTMZone(o.Start))
	v := &Vehicle{
		in:      mavlink.NewDecoder(),
		out:     mavlink.NewEncoder(system, autopilot.Component),
		streams: defaultStreams(),
		mode:    autopilot.Guided,
		armed:   true,
		utm:     utm,
		speed:   o.Speed,
		at:      o.Start,
		heading: vector{Y: 1},
	}
	v.place = v.project(o.Start, 0)
	return v
}

// Step moves the vehicle on by dt and sends the telemetry that falls due. No
// stream is sent more than once a step.
func (v *Vehicle) Step(dt time.Duration) {
	if dt <= 0 {
		return
	}
	v.now += dt
	v.move(dt.Seconds())
	if !v.fix.frozen(v.now) {
		v.fix.reported = v.at
	}
	if v.armed && v.mode == autopilot.Surface && v.place.Z <= surfaceDepth {
		v.SetMode(autopilot.AltHold)
	}
	v.sendStreams()
}

// Outgoing drains the bytes that the vehicle has sent, or returns nil. The
// caller owns the slice.
func (v *Vehicle) Outgoing() []byte { return v.out.Drain() }

// Truth is for sensors, scorers and tests; nothing onboard may see it.
func (v *Vehicle) Truth() Truth {
	return Truth{At: v.at, Depth: v.place.Z, Mode: v.mode, Armed: v.armed}
}

// Fence makes the vehicle refuse targets for which inside is false. Nil removes
// the fence.
func (v *Vehicle) Fence(inside func(geo.LatLon) bool) { v.fence = inside }
