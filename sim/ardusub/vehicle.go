package ardusub

import (
	"cmp"
	"math"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

// Truth is the vehicle's real state, whatever it reports.
type Truth struct {
	At       geo.LatLon
	Depth    float64 // m, positive down
	Altitude float64 // m above the seabed, 0 when touching it; NaN if that is unknown
	Mode     autopilot.Mode
	Armed    bool
}

// Vehicle is one simulated sub or boat. It is not safe for concurrent use.
type Vehicle struct {
	options Options
	kind    autopilot.Kind
	params  map[string]float64

	in            *mavlink.Decoder
	out           *mavlink.Encoder
	streams       []stream
	now, bootedAt time.Duration

	mode      autopilot.Mode
	armed     bool
	fence     func(geo.LatLon) bool
	fix       fix
	failing   [failures]bool
	upset     Upset
	failsafes failsafes
	used      float64 // mAh since boot

	utm      geo.Projection
	speed    float64 // m/s, asked for along a leg
	place    vector
	at       geo.LatLon // place, unprojected
	seabed   float64    // m, the depth of water there
	velocity vector     // over the last step
	heading  vector     // level, of unit length: the last direction of travel
	motion   motion     // nil while holding still
	snag     vector     // the centre of what it has run into
}

// New returns a vehicle at the surface, armed, in GUIDED, with a good position.
func New(o Options) *Vehicle {
	if !(o.Speed > 0) {
		o.Speed = 1
	}
	o.System = cmp.Or(o.System, 1)
	utm, _ := geo.ByEPSG(geo.UTMZone(o.Start))
	v := &Vehicle{
		options: o,
		kind:    autopilot.Sub,
		params:  o.params(),
		in:      mavlink.NewDecoder(),
		out:     mavlink.NewEncoder(o.System, autopilot.Component),
		streams: defaultStreams(),
		mode:    autopilot.Guided,
		armed:   true,
		utm:     utm,
		speed:   o.Speed,
		heading: vector{Y: 1},
	}
	if o.Model == Boat {
		v.kind = autopilot.Boat
	}
	v.Sign(o.Key, o.Clock)
	v.place = v.project(o.Start, 0)
	v.arriveAt(o.Start)
	v.fix = fix{bootPlace: v.place, reported: o.Start, origin: o.Start, hasOrigin: o.Model != DVLSub || !o.NoOrigin}
	return v
}

// Sign makes the link a signed one, as [Options.Key] does.
func (v *Vehicle) Sign(key *mavlink.Key, clock func() time.Time) {
	v.in.Signer = mavlink.NewSigner(key, clock)
	v.out.Signer = v.in.Signer
}

func (v *Vehicle) arriveAt(at geo.LatLon) {
	v.at, v.seabed = at, math.NaN()
	if v.options.Seabed != nil {
		v.seabed = v.options.Seabed(at, v.now)
	}
	if v.upset.Rise != nil {
		v.seabed = max(0, v.seabed-v.upset.Rise(at))
	}
}

// Step moves the vehicle on by dt and sends the telemetry that falls due. No
// stream is sent more than once a step.
func (v *Vehicle) Step(dt time.Duration) {
	if dt <= 0 {
		return
	}
	v.now += dt
	v.move(dt.Seconds())
	v.reckon()
	v.drain(dt)
	v.guard()
	if v.armed && v.mode == autopilot.Surface && v.place.Z <= surfaceDepth {
		v.SetMode(autopilot.AltHold)
	}
	v.sendStreams()
}

// Outgoing drains the bytes that the vehicle has sent, or returns nil. The
// caller owns the slice.
func (v *Vehicle) Outgoing() []byte {
	if data := v.out.Drain(); !v.mute() {
		return data
	}
	return nil
}

// Truth is for sensors, scorers and tests; nothing onboard may see it.
func (v *Vehicle) Truth() Truth {
	return Truth{At: v.at, Depth: v.place.Z, Altitude: v.seabed - v.place.Z, Mode: v.mode, Armed: v.armed}
}

// Fence makes the vehicle refuse targets for which inside is false. Nil removes
// the fence.
func (v *Vehicle) Fence(inside func(geo.LatLon) bool) { v.fence = inside }
