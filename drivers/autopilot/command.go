package autopilot

import (
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

const (
	// shallowest is the least depth commanded, in m. ArduPilot keeps whole
	// centimetres, and in a waypoint takes altitude 0 as "keep this depth".
	shallowest = 0.05

	// depthOnly masks out everything in a position target but its altitude.
	// GUIDED ignores such a target, so one sent in the wrong mode moves nothing.
	depthOnly common.POSITION_TARGET_TYPEMASK = 0xDFB
)

// Goto sends the vehicle straight to a place and a depth in metres, once. A
// GotoResult follows unless either message is lost. Nothing is sent for a place
// or depth that is not a number, or off the Earth. A boat ignores the depth.
func (d *Driver) Goto(at geo.LatLon, depth float64) {
	z, ok := altitude(depth)
	if !d.commands() || !ok || at.Check() != nil {
		return
	}
	lat, lon := mavlink.ToE7(at)
	d.out.Encode(&common.MessageMissionItemInt{
		TargetSystem:    d.self.System,
		TargetComponent: Component,
		Frame:           common.MAV_FRAME_GLOBAL_RELATIVE_ALT,
		Command:         common.MAV_CMD_NAV_WAYPOINT,
		Current:         2, // ArduPilot's "go there now", apart from any mission
		X:               lat,
		Y:               lon,
		Z:               z,
	})
}

// HoldDepth sets the depth, in metres, that AltHold keeps; it needs no
// position. One call moves the vehicle only about 1.1 m, so repeat it each
// second until the vehicle is there.
func (d *Driver) HoldDepth(depth float64) {
	if z, ok := altitude(depth); d.commands() && d.kind == Sub && ok {
		d.out.Encode(&common.MessageSetPositionTargetGlobalInt{
			TargetSystem:    d.self.System,
			TargetComponent: Component,
			CoordinateFrame: common.MAV_FRAME_GLOBAL_RELATIVE_ALT,
			TypeMask:        depthOnly,
			Alt:             z,
		})
	}
}

// SetMode asks for a mode, if this kind of vehicle has it. The heartbeats show
// whether it was entered.
func (d *Driver) SetMode(m Mode) {
	if number, ok := d.kind.Number(m); ok && d.commands() {
		d.command(common.MAV_CMD_DO_SET_MODE, float32(common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED), float32(number))
	}
}

// SetSpeed sets the speed over the ground along a leg, in m/s. The vehicle
// forgets it on leaving GUIDED.
func (d *Driver) SetSpeed(speed float64) {
	if d.commands() && speed > 0 && finite(speed) {
		d.command(common.MAV_CMD_DO_CHANGE_SPEED, float32(common.SPEED_TYPE_GROUNDSPEED), float32(speed))
	}
}

// SetOrigin tells a vehicle that dead-reckons where it was when it began to. An
// Origin follows, which is another place if it already had one: only a reboot
// clears that.
func (d *Driver) SetOrigin(at geo.LatLon) {
	if d.commands() && at.Check() == nil {
		lat, lon := mavlink.ToE7(at)
		d.out.Encode(&common.MessageSetGpsGlobalOrigin{TargetSystem: d.self.System, Latitude: lat, Longitude: lon})
		d.poll(&common.MessageGpsGlobalOrigin{})
	}
}

// ReadParam asks for a parameter. A Param follows, unless either message is
// lost or the firmware has no such parameter.
func (d *Driver) ReadParam(name string) {
	d.out.Encode(&common.MessageParamRequestRead{TargetSystem: d.self.System, TargetComponent: Component, ParamId: name, ParamIndex: -1})
}

// commands reports whether anything that acts on the vehicle may be sent.
func (d *Driver) commands() bool { return d.kind != Other && !d.self.Observer }

func (d *Driver) command(c common.MAV_CMD, param1, param2 float32) {
	d.out.Encode(&common.MessageCommandLong{
		TargetSystem:    d.self.System,
		TargetComponent: Component,
		Command:         c,
		Param1:          param1,
		Param2:          param2,
	})
}

// altitude gives a depth as metres above home, and whether that is finite.
func altitude(depth float64) (float32, bool) {
	return float32(-max(depth, shallowest)), finite(depth)
}
