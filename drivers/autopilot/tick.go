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
	// A ground station's stream request overrides ours, so ours is repeated.
	requestPeriod = 5 * time.Second
	pollPeriod    = time.Second // of an observer
)

// telemetry comes to about 1 kB/s, or a sixth of a 57,600-baud radio.
var telemetry = []struct {
	message message.Message
	period  time.Duration
}{
	{&ardupilotmega.MessageEkfStatusReport{}, 500 * time.Millisecond},
	{&common.MessageGpsRawInt{}, 500 * time.Millisecond},
	{&common.MessageSysStatus{}, 500 * time.Millisecond},
	{&common.MessageGlobalPositionInt{}, 200 * time.Millisecond},
	{&common.MessageAttitude{}, 200 * time.Millisecond},
	{&common.MessageDistanceSensor{}, 200 * time.Millisecond},
}

// Tick sends what is due at now: our heartbeat, and the requests for telemetry.
// Call it several times a second.
func (d *Driver) Tick(now time.Duration) {
	if d.self.Observer {
		if d.streams.due(now, pollPeriod) {
			for _, t := range telemetry {
				d.poll(t.message)
			}
		}
		return
	}
	if d.heartbeat.due(now, heartbeatPeriod) {
		d.out.Encode(&common.MessageHeartbeat{
			Type:           common.MAV_TYPE_ONBOARD_CONTROLLER,
			Autopilot:      common.MAV_AUTOPILOT_INVALID,
			SystemStatus:   common.MAV_STATE_ACTIVE,
			MavlinkVersion: mavlink.Version,
		})
	}
	if d.streams.due(now, requestPeriod) {
		for _, t := range telemetry {
			d.command(common.MAV_CMD_SET_MESSAGE_INTERVAL, float32(t.message.GetID()), float32(t.period.Microseconds()))
		}
	}
}

// poll asks for one message of m's type.
func (d *Driver) poll(m message.Message) {
	d.command(common.MAV_CMD_REQUEST_MESSAGE, float32(m.GetID()), 0)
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
