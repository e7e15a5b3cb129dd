package ardusub

import (
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
)

// Failure is something that can go wrong.
type Failure int

// The failures. Those from Battery on happen once, and Mend does not undo them.
const (
	Position    Failure = iota // the GPS or DVL is cut off
	Freeze                     // the reported position sticks, while the EKF's flags and velocity stay good
	Leak                       // water in the hull
	Silence                    // the link passes nothing, either way
	Snag                       // something 6 m wide, from seabed to surface, lies just ahead
	Sink                       // too heavy to hold its depth: only an ascent outside GUIDED lifts it
	Tilt                       // it lists by 35 degrees
	Rangefinder                // no more readings
	Battery                    // the charge falls to 10%
	Reboot                     // it comes back disarmed, in MANUAL, with no position at first
	Takeover                   // a pilot switches to MANUAL
	Disarm                     // the motors are stopped
	failures
)

// FailureNames is indexed by Failure.
var FailureNames = [failures]string{
	"position", "freeze", "leak", "silence", "snag", "sink", "tilt", "rangefinder", "battery", "reboot", "takeover", "disarm",
}

func (f Failure) String() string { return FailureNames[f] }

// Lasts reports whether the failure goes on until it is mended.
func (f Failure) Lasts() bool { return f < Battery }

const (
	snagRadius = 3.0 // m
	sinkSpeed  = 0.3 // m/s
	bootTime   = 3 * time.Second
)

// Fail starts a failure.
func (v *Vehicle) Fail(f Failure) {
	if v.failing[f] {
		return
	}
	v.failing[f] = f.Lasts()
	switch f {
	case Position:
		v.fix.cutAt = v.now
	case Snag:
		v.snag = r3.Add(v.place, r3.Scale(snagRadius, v.heading))
	case Battery:
		v.used = max(v.used, 0.9*v.params[capacity])
	case Reboot:
		v.reboot()
	case Takeover:
		v.SetMode(autopilot.Manual)
	case Disarm:
		v.Disarm()
	}
}

// Mend ends a failure.
func (v *Vehicle) Mend(f Failure) { v.failing[f] = false }

// CutPosition takes away the GPS or DVL. The EKF admits it after 8 or 5 s.
// After 16 s the reported position freezes and, in GUIDED, a sub's runaway begins.
func (v *Vehicle) CutPosition() { v.Fail(Position) }

// reboot keeps only the parameters. The battery is counted as full again.
func (v *Vehicle) reboot() {
	v.bootedAt, v.streams = v.now, defaultStreams()
	v.mode, v.armed, v.motion, v.speed = autopilot.Manual, false, nil, v.options.Speed
	v.failsafes, v.used = failsafes{}, 0
	v.fix = fix{
		bootPlace: v.place, readyAt: v.now + alignTime, cutAt: v.fix.cutAt,
		reported: v.at, origin: v.at, hasOrigin: v.options.Model != DVLSub,
	}
}

func (v *Vehicle) mute() bool {
	return v.failing[Silence] || v.fix.readyAt > 0 && v.now < v.bootedAt+bootTime
}
