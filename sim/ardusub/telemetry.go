package ardusub

import (
	"math"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

const (
	rangeMin, rangeMax = 20, 3000           // cm
	list               = 35 * math.Pi / 180 // of a vehicle that has the Tilt failure
)

func (v *Vehicle) bootMs() uint32 {
	return uint32(max(0, v.now-v.bootedAt+v.upset.Clock).Milliseconds())
}

func (v *Vehicle) sendHeartbeat() {
	m := &common.MessageHeartbeat{
		Type:      common.MAV_TYPE_SUBMARINE,
		Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA,
		BaseMode: common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | common.MAV_MODE_FLAG_STABILIZE_ENABLED |
			common.MAV_MODE_FLAG_MANUAL_INPUT_ENABLED,
		SystemStatus:   common.MAV_STATE_STANDBY,
		MavlinkVersion: mavlink.Version,
	}
	m.CustomMode, _ = v.kind.Number(v.mode)
	if v.kind == autopilot.Boat {
		m.Type = common.MAV_TYPE_SURFACE_BOAT
	}
	if v.mode == autopilot.Guided {
		m.BaseMode |= common.MAV_MODE_FLAG_GUIDED_ENABLED
	}
	if v.armed {
		m.BaseMode |= common.MAV_MODE_FLAG_SAFETY_ARMED
		m.SystemStatus = common.MAV_STATE_ACTIVE
	}
	if v.failsafes.any() {
		m.SystemStatus = common.MAV_STATE_CRITICAL
	}
	v.out.Encode(m)
}

func (v *Vehicle) sendEKF() { v.out.Encode(&ardupilotmega.MessageEkfStatusReport{Flags: v.flags()}) }

func (v *Vehicle) sendStatus() {
	m := &common.MessageSysStatus{CurrentBattery: -1, BatteryRemaining: -1}
	sensor := func(bit common.MAV_SYS_STATUS_SENSOR, healthy bool) {
		m.OnboardControlSensorsPresent |= bit
		m.OnboardControlSensorsEnabled |= bit
		if healthy {
			m.OnboardControlSensorsHealth |= bit
		}
	}
	sensor(common.MAV_SYS_STATUS_SENSOR_GPS, true) // even with no fix
	if v.options.Model == DVLSub {
		sensor(common.MAV_SYS_STATUS_SENSOR_VISION_POSITION, !v.failing[Position])
	}
	if v.params[monitor] != 0 && !v.upset.NoGauge {
		sensor(common.MAV_SYS_STATUS_SENSOR_BATTERY, !v.failsafes.battery)
		m.VoltageBattery, m.BatteryRemaining = uint16(v.volts()*1000), int8(min(1, max(0, v.charge()+v.upset.Charge))*100)
	}
	v.out.Encode(m)
}

func (v *Vehicle) sendPosition() {
	height := int32(math.Round(-v.place.Z * 1000)) // mm
	m := &common.MessageGlobalPositionInt{
		TimeBootMs:  v.bootMs(),
		Alt:         height + gpsHeightError*1000,
		RelativeAlt: height,
		Vz:          int16(v.velocity.Z * 100), // cm/s
		Hdg:         uint16(math.Mod(v.yaw()*180/math.Pi+360, 360) * 100),
	}
	m.Lat, m.Lon = mavlink.ToE7(v.fix.reported)
	if v.flags() != flagsFrozen {
		m.Vx, m.Vy = int16(v.velocity.Y*100), int16(v.velocity.X*100) // north, east
	}
	v.out.Encode(m)
}

// yaw is north for a sub, which does not turn to face its travel.
func (v *Vehicle) yaw() float64 {
	if v.kind == autopilot.Boat {
		return math.Atan2(v.heading.X, v.heading.Y)
	}
	return 0
}

func (v *Vehicle) roll() float64 {
	if v.failing[Tilt] {
		return list
	}
	return 0
}

func (v *Vehicle) sendAttitude() {
	v.out.Encode(&common.MessageAttitude{TimeBootMs: v.bootMs(), Roll: float32(v.roll()), Yaw: float32(v.yaw())})
}

// sendRange goes on beyond the sensor's maximum, and never states a quality.
func (v *Vehicle) sendRange() {
	if v.options.Seabed == nil || v.failing[Rangefinder] {
		return
	}
	cm := math.Round(100*v.Truth().Altitude/math.Cos(v.roll()) + 100*v.upset.Range)
	if !(cm < math.MaxUint16) {
		cm = math.MaxUint16
	}
	v.out.Encode(&common.MessageDistanceSensor{
		TimeBootMs: v.bootMs(), MinDistance: rangeMin, MaxDistance: rangeMax, CurrentDistance: uint16(max(cm, 0)),
		Type: common.MAV_DISTANCE_SENSOR_ULTRASOUND, Orientation: common.MAV_SENSOR_ROTATION_PITCH_270,
	})
}

// sendTruth is for a tester's eyes. The driver passes it to nobody.
func (v *Vehicle) sendTruth() {
	lat, lon := mavlink.ToE7(v.at)
	v.out.Encode(&ardupilotmega.MessageSimstate{Roll: float32(v.roll()), Yaw: float32(v.yaw()), Lat: lat, Lng: lon})
}

func (v *Vehicle) say(severity common.MAV_SEVERITY, text string) {
	v.out.Encode(&common.MessageStatustext{Severity: severity, Text: text})
}
