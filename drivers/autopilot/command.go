package autopilot

import (
	"math"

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

	textSize = 50 // bytes in one STATUSTEXT
)

// Goto sends the vehicle straight to a place and a depth in metres, once. A
// GotoResult follows unless either message is lost. Nothing is sent for a place
// or depth that is not a number, or off the Earth.
func (d *Driver) Goto(at geo.LatLon, depth float64) {
	z, ok := altitude(depth)
	if !d.sub || !ok || at.Check() != nil {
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
	if z, ok := altitude(depth); d.sub && ok {
		d.out.Encode(&common.MessageSetPositionTargetGlobalInt{
			TargetSystem:    d.self.System,
			TargetComponent: Component,
			CoordinateFrame: common.MAV_FRAME_GLOBAL_RELATIVE_ALT,
			TypeMask:        depthOnly,
			Alt:             z,
		})
	}
}

// SetMode asks for a mode. The heartbeats show whether it was entered.
func (d *Driver) SetMode(m Mode) {
	if d.sub && m >= 0 {
		d.command(common.MAV_CMD_DO_SET_MODE, float32(common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED), float32(m))
	}
}

// Say shows a line on the ground station. A long one goes in numbered pieces,
// the last of which must be short, even if empty.
func (d *Driver) Say(text string) {
	m := common.MessageStatustext{Severity: common.MAV_SEVERITY_NOTICE}
	if len(text) > textSize {
		d.textID = d.textID%math.MaxUint16 + 1 // 0 means "in one piece"
		m.Id = d.textID
		for ; len(text) >= textSize; m.ChunkSeq++ {
			m.Text, text = text[:textSize], text[textSize:]
			d.out.Encode(&m)
		}
	}
	m.Text = text
	d.out.Encode(&m)
}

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
	return float32(-max(depth, shallowest)), math.Abs(depth) <= math.MaxFloat32
}
