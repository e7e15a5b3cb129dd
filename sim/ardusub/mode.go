package ardusub

import (
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
)

// needsPosition lists the modes that hold a place.
var needsPosition = map[autopilot.Mode]bool{
	autopilot.Auto: true, autopilot.Guided: true, autopilot.Circle: true, autopilot.Surface: true,
	autopilot.PosHold: true, autopilot.Loiter: true, autopilot.RTL: true, autopilot.SmartRTL: true,
}

// SetMode changes mode as a pilot would, and reports whether the vehicle
// agreed. Any change forgets the target, and the speed asked for.
func (v *Vehicle) SetMode(m autopilot.Mode) bool {
	_, exists := v.kind.Number(m)
	switch {
	case m == v.mode:
	case !exists:
		return false
	case needsPosition[m] && !v.hasPosition():
		v.say(common.MAV_SEVERITY_WARNING, "Mode change failed: "+m.String()+" requires position")
		return false
	default:
		v.mode, v.motion, v.speed = m, nil, v.options.Speed
		v.sendHeartbeat()
	}
	return true
}

// Disarm stops the motors and forgets the target. The mode stays.
func (v *Vehicle) Disarm() {
	if v.armed {
		v.armed, v.motion = false, nil
		v.say(common.MAV_SEVERITY_INFO, "Disarming motors")
	}
}

// Arm starts the motors, as a pilot would.
func (v *Vehicle) Arm() {
	if !v.armed {
		v.armed = true
		v.say(common.MAV_SEVERITY_INFO, "Arming motors")
	}
}
