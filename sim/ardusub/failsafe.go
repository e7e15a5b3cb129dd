package ardusub

import (
	"fmt"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
)

const (
	subGCSTimeout  = 2500 * time.Millisecond
	boatGCSTimeout = 6500 * time.Millisecond // FS_GCS_TIMEOUT and FS_TIMEOUT
	pilotTimeout   = 3 * time.Second
	leakRepeat     = 20 * time.Second
	lowFor         = 10 * time.Second // before a low voltage counts

	amps                  = 10.0       // while armed
	fullVolts, emptyVolts = 16.8, 13.2 // four lithium cells
)

// failsafes is the state of the firmware's own guards. Each acts once, as its
// flag is raised.
type failsafes struct {
	gcs, pilot, leak, battery, ekf bool

	gcsHeard             bool // the failsafe waits for a first heartbeat
	gcsAt, leakAt, lowAt time.Duration
}

func (f *failsafes) any() bool { return f.gcs || f.pilot || f.leak || f.battery || f.ekf }

// raised updates a flag, and reports whether it has just gone up.
func raised(flag *bool, now bool) bool {
	was := *flag
	*flag = now
	return now && !was
}

func (v *Vehicle) guard() {
	v.guardGCS()
	v.guardBattery()
	f := &v.failsafes
	if v.kind == autopilot.Boat {
		if raised(&f.ekf, v.armed && !v.hasPosition()) && needsPosition[v.mode] {
			v.say(common.MAV_SEVERITY_CRITICAL, "EKF failsafe")
			v.SetMode(autopilot.Hold)
		}
		return
	}
	// No joystick is ever simulated.
	if action := v.params[onNoPilot]; raised(&f.pilot, action != 0 && v.now-v.bootedAt >= pilotTimeout) {
		v.say(common.MAV_SEVERITY_CRITICAL, "Lost manual control")
		if action == 2 {
			v.Disarm()
		}
	}
	first := raised(&f.leak, v.failing[Leak] && v.params[onLeak] != 0)
	if first || f.leak && v.now-f.leakAt >= leakRepeat {
		f.leakAt = v.now
		v.say(common.MAV_SEVERITY_CRITICAL, autopilot.LeakText)
	}
	if first && v.armed && v.params[onLeak] == 2 {
		v.SetMode(autopilot.Surface)
	}
}

// guardGCS is what can surface a vehicle whose companion has died.
func (v *Vehicle) guardGCS() {
	f, timeout := &v.failsafes, subGCSTimeout
	if v.kind == autopilot.Boat {
		timeout = boatGCSTimeout
	}
	lost := f.gcsHeard && v.now-f.gcsAt >= timeout && v.params[onGCSLoss] != 0
	if !raised(&f.gcs, lost && (v.armed || f.gcs)) {
		return
	}
	v.say(common.MAV_SEVERITY_WARNING, fmt.Sprintf("MYGCS: %.0f, heartbeat lost", v.params[myGCS]))
	switch action := v.params[onGCSLoss]; {
	case v.kind == autopilot.Boat:
		if v.params[boatAction] != 0 {
			v.SetMode(autopilot.Hold)
		}
	case action == 3:
		v.SetMode(autopilot.AltHold)
	case action == 2, action == 4 && !v.SetMode(autopilot.Surface):
		v.Disarm()
	}
}

func (v *Vehicle) guardBattery() {
	f := &v.failsafes
	if limit := v.params[lowVolts]; limit == 0 || v.volts() >= limit || !v.armed {
		f.lowAt = v.now
	}
	if !raised(&f.battery, f.battery || v.now-f.lowAt >= lowFor) {
		return
	}
	v.say(common.MAV_SEVERITY_WARNING, fmt.Sprintf("Battery 1 is low %.2fV used %.0f mAh", v.volts(), v.used))
	switch action := v.params[onLow]; {
	case action == 0:
	case v.kind == autopilot.Boat:
		v.SetMode(autopilot.Hold)
	case action == 2:
		v.Disarm()
	case action == 3:
		v.SetMode(autopilot.Surface)
	}
}

// drain leaves the motors running on an empty battery, as the firmware's own
// simulator does: the count of charge is not the charge.
func (v *Vehicle) drain(dt time.Duration) {
	if v.armed {
		v.used += amps * 1000 * dt.Hours()
	}
}

func (v *Vehicle) charge() float64 { return max(0, 1-v.used/max(v.params[capacity], 1)) }

func (v *Vehicle) volts() float64 { return emptyVolts + (fullVolts-emptyVolts)*v.charge() }
