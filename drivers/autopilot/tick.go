package autopilot

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
)

const (
	heartbeatPeriod = time.Second
	positionPeriod  = 200 * time.Millisecond
	ekfPeriod       = 500 * time.Millisecond

	// A ground station's stream request overrides ours, so ours is repeated.
	requestPeriod = 5 * time.Second
)

// Tick sends what is due at now: our heartbeat, and the requests for position
// and EKF status. Call it several times a second.
func (d *Driver) Tick(now time.Duration) {
	if d.heartbeat.due(now, heartbeatPeriod) {
		d.out.Encode(&common.MessageHeartbeat{
			Type:           common.MAV_TYPE_ONBOARD_CONTROLLER,
			Autopilot:      common.MAV_AUTOPILOT_INVALID,
			SystemStatus:   common.MAV_STATE_ACTIVE,
			MavlinkVersion: mavlink.Version,
		})
	}
	if d.streams.due(now, requestPeriod) {
		d.request(&common.MessageGlobalPositionInt{}, positionPeriod)
		d.request(&ardupilotmega.MessageEkfStatusReport{}, ekfPeriod)
	}
}

func (d *Driver) request(m message.Message, period time.Duration) {
	d.command(common.MAV_CMD_SET_MESSAGE_INTERVAL, float32(m.GetID()), float32(period.Microseconds()))
}

// repeat times something periodic. The zero value is due at once.
type repeat struct {
	started bool
	last    time.Duration
}

// due keeps the beat through uneven ticks, and starts afresh when the clock
// jumps either way.
func (r *repeat) due(now, period time.Duration) bool {
	switch since := now - r.last; {
	case !r.started || since < 0 || since >= 2*period:
		*r = repeat{started: true, last: now}
	case since >= period:
		r.last += period
	default:
		return false
	}
	return true
}
