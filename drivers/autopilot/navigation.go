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

// navigation is what is known, since the autopilot booted, of how it finds its
// position.
type navigation struct {
	ekf      ardupilotmega.EKF_STATUS_FLAGS
	vouches  bool          // ekf has been reported
	foreign  bool          // it is not ArduPilot, and so is never steered
	gps, dvl bool          // each is delivering
	boot     time.Duration // of the last position
	fedAt    time.Duration // of the last with a sensor behind it; 0 if none has had
}

func (n *navigation) position(m *common.MessageGlobalPositionInt) Position {
	n.boot = sinceBoot(m.TimeBootMs)

	// With a DVL the position is only relative; "constant position" is the EKF
	// holding still for want of any source.
	absolute, relative := n.ekf&ardupilotmega.EKF_POS_HORIZ_ABS != 0, n.ekf&ardupilotmega.EKF_POS_HORIZ_REL != 0
	aided := (absolute || relative) && n.ekf&ardupilotmega.EKF_CONST_POS_MODE == 0
	if n.foreign && !n.vouches {
		aided, absolute = true, true // its word is all that there is
	}
	p := Position{
		Boot:     n.boot,
		At:       mavlink.FromE7(m.Lat, m.Lon),
		Depth:    float64(-int64(m.RelativeAlt)) / 1000, // Alt carries the GPS's height error
		Velocity: Velocity{North: float64(m.Vx) / 100, East: float64(m.Vy) / 100, Down: float64(m.Vz) / 100},
	}
	p.Valid = aided && (m.Lat != 0 || m.Lon != 0) && p.At.Check() == nil
	p.DeadReckoned = p.Valid && !absolute

	// A vehicle that navigates by something else again is never seen to be fed,
	// and so never to coast.
	if n.dvl || n.gps && absolute {
		n.fedAt = n.boot
	} else if n.fedAt > 0 {
		p.Coasting = max(n.boot-n.fedAt, 0)
	}
	return p
}

func (n *navigation) onGPS(m *common.MessageGpsRawInt) GPS {
	g := GPS{At: mavlink.FromE7(m.Lat, m.Lon), Accuracy: float64(m.HAcc) / 1000}
	g.Fixed = m.FixType >= common.GPS_FIX_TYPE_3D_FIX && (m.Lat != 0 || m.Lon != 0) && g.At.Check() == nil
	n.gps = g.Fixed
	return g
}

// onStatus notes the DVL, which ArduPilot files under visual odometry.
func (n *navigation) onStatus(m *common.MessageSysStatus) {
	n.dvl = m.OnboardControlSensorsPresent&m.OnboardControlSensorsHealth&common.MAV_SYS_STATUS_SENSOR_VISION_POSITION != 0
}

func sinceBoot(ms uint32) time.Duration { return time.Duration(ms) * time.Millisecond }
