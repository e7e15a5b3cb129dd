package ardusub

import (
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
)

// needsPosition has an entry for each mode that can be entered.
var needsPosition = map[autopilot.Mode]bool{
	autopilot.Stabilize: false,
	autopilot.Acro:      false,
	autopilot.AltHold:   false,
	autopilot.Manual:    false,
	autopilot.Auto:      true,
	autopilot.Guided:    true,
	autopilot.Circle:    true,
	autopilot.Surface:   true,
	autopilot.PosHold:   true,
}

// SetMode changes mode as a pilot would, and reports whether the vehicle
// agreed. Any change forgets the target.
func (v *Vehicle) SetMode(m autopilot.Mode) bool {
	needs, exists := needsPosition[m]
	switch {
	case m == v.mode:
	case !exists:
		return false
	case needs && v.fix.flags(v.now) != flagsGood:
		v.say(common.MAV_SEVERITY_WARNING, "Mode change failed: "+m.String()+" requires position")
		return false
	default:
		v.mode, v.motion = m, nil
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

func (v *Vehicle) arm() {
	if !v.armed {
		v.armed = true
		v.say(common.MAV_SEVERITY_INFO, "Arming motors")
	}
}
