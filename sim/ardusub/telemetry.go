package ardusub

import (
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

// unaskedPeriod is that of the position and the EKF's status until someone asks
// for another.
const unaskedPeriod = time.Second / 3

type streams struct{ heartbeat, ekf, position stream }

func defaultStreams() streams {
	return streams{
		heartbeat: stream{period: time.Second},
		ekf:       stream{period: unaskedPeriod},
		position:  stream{period: unaskedPeriod},
	}
}

// stream is the schedule of one message.
type stream struct {
	period time.Duration // off unless positive
	next   time.Duration
}

func (s *stream) due(now time.Duration) bool {
	if s.period <= 0 || now < s.next {
		return false
	}
	s.next = now - now%s.period + s.period
	return true
}

func (s *stream) setPeriod(period time.Duration) {
	if period != s.period {
		*s = stream{period: period}
	}
}

func (v *Vehicle) sendStreams() {
	if v.streams.heartbeat.due(v.now) {
		v.sendHeartbeat()
	}
	if v.streams.ekf.due(v.now) {
		v.out.Encode(&ardupilotmega.MessageEkfStatusReport{Flags: v.fix.flags(v.now)})
	}
	if v.streams.position.due(v.now) {
		v.sendPosition()
	}
}

func (v *Vehicle) sendHeartbeat() {
	m := &common.MessageHeartbeat{
		Type:      common.MAV_TYPE_SUBMARINE,
		Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA,
		BaseMode: common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | common.MAV_MODE_FLAG_STABILIZE_ENABLED |
			common.MAV_MODE_FLAG_MANUAL_INPUT_ENABLED,
		CustomMode:     uint32(v.mode),
		SystemStatus:   common.MAV_STATE_STANDBY,
		MavlinkVersion: mavlink.Version,
	}
	if v.mode == autopilot.Guided {
		m.BaseMode |= common.MAV_MODE_FLAG_GUIDED_ENABLED
	}
	if v.armed {
		m.BaseMode |= common.MAV_MODE_FLAG_SAFETY_ARMED
		m.SystemStatus = common.MAV_STATE_ACTIVE
	}
	v.out.Encode(m)
}

// sendPosition leaves the heading at north: the vehicle does not turn to face
// its travel.
func (v *Vehicle) sendPosition() {
	height := int32(math.Round(-v.place.Z * 1000)) // mm
	m := &common.MessageGlobalPositionInt{
		TimeBootMs:  uint32(v.now.Milliseconds()),
		Alt:         height + gpsHeightError*1000,
		RelativeAlt: height,
		Vz:          int16(v.velocity.Z * 100), // cm/s
	}
	m.Lat, m.Lon = mavlink.ToE7(v.fix.reported)
	if !v.fix.frozen(v.now) {
		m.Vx, m.Vy = int16(v.velocity.Y*100), int16(v.velocity.X*100) // north, east
	}
	v.out.Encode(m)
}

func (v *Vehicle) say(severity common.MAV_SEVERITY, text string) {
	v.out.Encode(&common.MessageStatustext{Severity: severity, Text: text})
}
