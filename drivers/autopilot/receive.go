package autopilot

import (
	"math"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
)

// LeakText is ArduSub's only word of a leak. Its severity says nothing: routine
// EKF lane switches have the same.
const LeakText = "Leak Detected"

// groundSystem is a ground station's by custom, whatever type it calls itself.
const groundSystem = 255

// Receive takes bytes from the autopilot's port, cut anywhere, and returns the
// reports that they complete.
func (d *Driver) Receive(data []byte) []Report {
	var reports []Report
	for _, p := range d.in.Decode(data) {
		var r Report
		if p.System != d.self.System || p.Component != Component {
			r = d.fromElsewhere(p)
		} else {
			if m, ok := p.Message.(*common.MessageGlobalPositionInt); ok && sinceBoot(m.TimeBootMs) < d.navigation.boot-reordering {
				d.navigation, d.streams = navigation{}, repeat{}
				reports = append(reports, Reboot{})
			}
			r = d.fromAutopilot(p.Message)
		}
		if r != nil {
			reports = append(reports, r)
		}
	}
	return reports
}

func (d *Driver) fromElsewhere(p mavlink.Packet) Report {
	if p.Component == Component {
		d.otherVehicles++
	}
	switch m := p.Message.(type) {
	case *common.MessageCommandLong:
		return d.onCommand(p, m.TargetSystem, m.TargetComponent, m.Command, m.Param1)
	case *common.MessageCommandInt:
		return d.onCommand(p, m.TargetSystem, m.TargetComponent, m.Command, m.Param1)
	case *common.MessageHeartbeat:
		if d.self.Observer {
			return Neighbour{p.System, p.Component}
		} else if m.Type == common.MAV_TYPE_GCS || p.System == groundSystem && m.Autopilot == common.MAV_AUTOPILOT_INVALID {
			return GroundStation{}
		}
	}
	return nil
}

// fromAutopilot returns the report that a message makes, or nil.
func (d *Driver) fromAutopilot(m message.Message) Report {
	switch m := m.(type) {
	case *common.MessageHeartbeat:
		d.navigation.foreign = m.Autopilot != common.MAV_AUTOPILOT_ARDUPILOTMEGA
		return d.onHeartbeat(m)
	case *common.MessageGlobalPositionInt:
		p := d.navigation.position(m)
		if d.kind == Boat {
			p.Depth, p.Velocity.Down = 0, 0 // its height is a barometer's or a GPS's guess
		}
		return p
	case *ardupilotmega.MessageEkfStatusReport:
		d.navigation.ekf, d.navigation.vouches = m.Flags, true
	case *common.MessageEstimatorStatus: // PX4's, whose bits are the same
		d.navigation.ekf, d.navigation.vouches = ardupilotmega.EKF_STATUS_FLAGS(m.Flags), true
	case *common.MessageGpsRawInt:
		return d.navigation.onGPS(m)
	case *common.MessageSysStatus:
		d.navigation.onStatus(m)
		return battery(m)
	case *common.MessageAttitude:
		if a := (Attitude{sinceBoot(m.TimeBootMs), float64(m.Roll), float64(m.Pitch), float64(m.Yaw)}); finite(a.Roll + a.Pitch + a.Yaw) {
			return a
		}
	case *common.MessageDistanceSensor:
		return height(m)
	case *common.MessageMissionAck:
		// A ground station's mission uploads are answered on the same link.
		if d.isUs(m.TargetSystem, m.TargetComponent) && m.MissionType == common.MAV_MISSION_TYPE_MISSION {
			return GotoResult{Accepted: m.Type == common.MAV_MISSION_ACCEPTED}
		}
	case *common.MessageGpsGlobalOrigin:
		return Origin{mavlink.FromE7(m.Latitude, m.Longitude)}
	case *common.MessageParamValue:
		return Param{m.ParamId, float64(m.ParamValue)} // ArduPilot converts integers by value
	case *common.MessageStatustext:
		if m.Text == LeakText {
			return Leak{}
		}
		return Text{Severity(m.Severity), m.Text}
	}
	return nil
}

func (d *Driver) onHeartbeat(m *common.MessageHeartbeat) Heartbeat {
	if !d.heard {
		d.heard = true
		d.streams = repeat{} // earlier requests may have reached nobody
	}
	d.kind = kindOf(m)
	return Heartbeat{
		Kind:     d.kind,
		Armed:    m.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0,
		Mode:     d.kind.Mode(m.CustomMode),
		Failsafe: m.SystemStatus == common.MAV_STATE_CRITICAL,
	}
}

func battery(m *common.MessageSysStatus) Report {
	const monitor = common.MAV_SYS_STATUS_SENSOR_BATTERY
	declared := m.OnboardControlSensorsPresent&m.OnboardControlSensorsEnabled&monitor != 0
	if !declared && m.BatteryRemaining <= 0 {
		return nil
	}
	b := Battery{Remaining: -1, Low: declared && m.OnboardControlSensorsHealth&monitor == 0}
	if m.VoltageBattery != math.MaxUint16 {
		b.Volts = float64(m.VoltageBattery) / 1000
	}
	if m.BatteryRemaining >= 0 && m.BatteryRemaining <= 100 {
		b.Remaining = float64(m.BatteryRemaining) / 100
	}
	return b
}

func height(m *common.MessageDistanceSensor) Report {
	if m.Orientation != common.MAV_SENSOR_ROTATION_PITCH_270 {
		return nil
	}
	const noEcho = 1 // a quality of 0 only means "not stated"
	return Range{
		Boot:   sinceBoot(m.TimeBootMs),
		Metres: float64(m.CurrentDistance) / 100,
		Max:    float64(m.MaxDistance) / 100,
		Valid: m.CurrentDistance > 0 && m.CurrentDistance >= m.MinDistance && m.CurrentDistance < m.MaxDistance &&
			m.SignalQuality != noEcho,
	}
}

// finite reports whether x fits the wire's float.
func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }
