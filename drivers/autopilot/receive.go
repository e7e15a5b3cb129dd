package autopilot

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/mavlink"
)

// reordering is the furthest back in time that a late datagram is taken to
// reach. A larger step back is a reboot.
const reordering = 2 * time.Second

// Receive takes bytes from the autopilot, cut anywhere, and returns the reports
// that they complete.
func (d *Driver) Receive(data []byte) []Report {
	var reports []Report
	for _, p := range d.in.Decode(data) {
		if p.System != d.self.System || p.Component != Component {
			continue
		}
		switch m := p.Message.(type) {
		case *common.MessageHeartbeat:
			reports = append(reports, d.onHeartbeat(m))
		case *common.MessageGlobalPositionInt:
			reports = append(reports, d.onPosition(m))
		case *ardupilotmega.MessageEkfStatusReport:
			d.ekf = m.Flags
		case *common.MessageMissionAck:
			// A ground station's mission uploads are answered on the same link.
			ours := m.TargetSystem == d.self.System && m.TargetComponent == d.self.Component
			if ours && m.MissionType == common.MAV_MISSION_TYPE_MISSION {
				reports = append(reports, GotoResult{Accepted: m.Type == common.MAV_MISSION_ACCEPTED})
			}
		case *common.MessageStatustext:
			reports = append(reports, Text{Severity: int(m.Severity), Text: m.Text})
		}
	}
	return reports
}

func (d *Driver) onHeartbeat(m *common.MessageHeartbeat) Heartbeat {
	if !d.heard {
		d.heard = true
		d.streams = repeat{} // earlier requests may have reached nobody
	}
	d.sub = m.Autopilot == common.MAV_AUTOPILOT_ARDUPILOTMEGA && m.Type == common.MAV_TYPE_SUBMARINE
	h := Heartbeat{Sub: d.sub, Armed: m.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0, Mode: Unknown}
	if d.sub {
		h.Mode = Mode(m.CustomMode)
	}
	return h
}

func (d *Driver) onPosition(m *common.MessageGlobalPositionInt) Position {
	boot := time.Duration(m.TimeBootMs) * time.Millisecond
	if boot < d.boot-reordering {
		d.ekf, d.streams = 0, repeat{}
	}
	d.boot = boot

	// With a DVL the position is only relative; "constant position" is the EKF
	// holding still for want of any source.
	const horizontal = ardupilotmega.EKF_POS_HORIZ_REL | ardupilotmega.EKF_POS_HORIZ_ABS
	aided := d.ekf&horizontal != 0 && d.ekf&ardupilotmega.EKF_CONST_POS_MODE == 0
	at := mavlink.FromE7(m.Lat, m.Lon)
	return Position{
		Boot:  boot,
		At:    at,
		Depth: float64(-int64(m.RelativeAlt)) / 1000, // Alt carries the GPS's height error
		Valid: aided && (m.Lat != 0 || m.Lon != 0) && at.Check() == nil,
	}
}
