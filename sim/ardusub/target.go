package ardusub

import (
	"math"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

// Bits of a position target's mask. Any one bit of a group makes the firmware
// ignore the whole group.
const (
	ignorePosition     = 0x007
	ignoreDepth        = 0x004
	ignoreVelocity     = 0x038
	ignoreAcceleration = 0x1C0
)

// onMissionItem handles the acknowledged goto.
func (v *Vehicle) onMissionItem(m *common.MessageMissionItemInt) common.MAV_MISSION_RESULT {
	isGoto := m.Current == 2 && m.Command == common.MAV_CMD_NAV_WAYPOINT && m.MissionType == common.MAV_MISSION_TYPE_MISSION
	goal, ok := v.goal(m.Frame, m.X, m.Y, m.Z)
	if !isGoto || !ok || v.mode != autopilot.Guided {
		return common.MAV_MISSION_ERROR
	}
	v.flyTo(goal)
	return common.MAV_MISSION_ACCEPTED
}

// onPositionTarget handles the silent goto, velocity targets and ALT_HOLD's
// depth command.
func (v *Vehicle) onPositionTarget(m *common.MessageSetPositionTargetGlobalInt) {
	if v.mode == autopilot.AltHold && m.TypeMask&ignoreDepth == 0 {
		v.holdDepth(-float64(m.Alt)) // whatever the frame
		return
	}
	if v.mode != autopilot.Guided || m.TypeMask&ignoreAcceleration == 0 {
		return
	}
	hasPosition, hasVelocity := m.TypeMask&ignorePosition == 0, m.TypeMask&ignoreVelocity == 0
	goal, ok := v.believed(), true
	if hasPosition {
		goal, ok = v.goal(m.CoordinateFrame, m.LatInt, m.LonInt, m.Alt)
	}
	velocity := vector{X: float64(m.Vy), Y: float64(m.Vx), Z: float64(m.Vz)}
	switch {
	case !ok:
	case hasVelocity && finite(velocity):
		v.follow(&chase{goal: goal, velocity: toward(vector{}, velocity, v.speed), speed: v.speed})
	case hasPosition && !hasVelocity:
		v.flyTo(goal)
	}
}

// holdDepth goes only part of a long way: the depth controller pulls its target
// back to within holdReach of the vehicle.
func (v *Vehicle) holdDepth(depth float64) {
	if finite(vector{Z: depth}) {
		v.follow(&climb{to: v.place.Z + max(-holdReach, min(holdReach, depth-v.place.Z))})
	}
}

// goal returns the place that a target names, unless its frame or the fence
// rules it out.
func (v *Vehicle) goal(frame common.MAV_FRAME, lat, lon int32, altitude float32) (vector, bool) {
	depth := -float64(altitude)
	switch frame {
	case common.MAV_FRAME_GLOBAL_RELATIVE_ALT, common.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT:
	case common.MAV_FRAME_GLOBAL, common.MAV_FRAME_GLOBAL_INT:
		depth += gpsHeightError
	default:
		return vector{}, false
	}
	if v.kind == autopilot.Boat {
		depth = 0
	}
	at := mavlink.FromE7(lat, lon)
	if at.Check() != nil || v.fence != nil && !v.fence(at) {
		return vector{}, false
	}
	goal := v.project(at, max(depth, 0))
	return goal, finite(goal)
}

func (v *Vehicle) flyTo(goal vector) {
	from := v.believed()
	v.follow(&leg{from: from, to: goal, speed: v.legSpeed(r3.Unit(r3.Sub(goal, from)))})
}

// setSpeed changes the speed of the leg under way too.
func (v *Vehicle) setSpeed(speed float64) {
	if speed = min(speed, v.options.Speed); speed != v.speed {
		v.speed = speed
		if l, ok := v.motion.(*leg); ok {
			v.flyTo(l.to)
		}
	}
}

// follow takes up a target; a disarmed vehicle forgets it at once.
func (v *Vehicle) follow(m motion) {
	if v.armed {
		v.motion = m
	}
}

func finite(p vector) bool { return r3.Norm2(p) < math.Inf(1) }
