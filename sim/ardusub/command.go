package ardusub

import (
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

// WaterSensor is the bit of SYS_STATUS by which a part of the vehicle tells
// ArduSub of a leak: present, enabled and not healthy.
const WaterSensor common.MAV_SYS_STATUS_SENSOR = 0x20000000

// Receive takes bytes sent to the vehicle, cut anywhere, and acts on them at
// once. Any sender is obeyed, if it has the key.
func (v *Vehicle) Receive(data []byte) {
	if v.mute() {
		return
	}
	for _, p := range v.in.Decode(data) {
		if v.addressed(p) {
			v.onPacket(p)
		}
	}
}

// addressed takes system 0 as "everyone". Like the firmware with nowhere to
// pass a message on to, it ignores which component was meant.
func (v *Vehicle) addressed(p mavlink.Packet) bool {
	var target byte
	switch m := p.Message.(type) {
	case *common.MessageCommandLong:
		target = m.TargetSystem
	case *common.MessageCommandInt:
		target = m.TargetSystem
	case *common.MessageMissionItemInt:
		target = m.TargetSystem
	case *common.MessageSetPositionTargetGlobalInt:
		target = m.TargetSystem
	case *common.MessageRequestDataStream:
		target = m.TargetSystem
	case *common.MessageSetMode:
		target = m.TargetSystem
	case *common.MessageSetGpsGlobalOrigin:
		target = m.TargetSystem
	case *common.MessageParamRequestRead:
		target = m.TargetSystem
	case *common.MessageParamSet:
		target = m.TargetSystem
	}
	return target == 0 || target == v.options.System
}

func (v *Vehicle) onPacket(p mavlink.Packet) {
	acknowledge := func(c common.MAV_CMD, result common.MAV_RESULT) {
		v.out.Encode(&common.MessageCommandAck{Command: c, Result: result, TargetSystem: p.System, TargetComponent: p.Component})
	}
	switch m := p.Message.(type) {
	case *common.MessageHeartbeat:
		if float64(p.System) == v.params[myGCS] {
			v.failsafes.gcsHeard, v.failsafes.gcsAt = true, v.now
		}
	case *common.MessageCommandLong:
		acknowledge(m.Command, v.onCommand(m))
	case *common.MessageCommandInt:
		acknowledge(m.Command, v.onCommand(&common.MessageCommandLong{Command: m.Command, Param1: m.Param1, Param2: m.Param2}))
	case *common.MessageMissionItemInt:
		v.out.Encode(&common.MessageMissionAck{
			Type: v.onMissionItem(m), MissionType: m.MissionType, TargetSystem: p.System, TargetComponent: p.Component,
		})
	case *common.MessageSetPositionTargetGlobalInt:
		v.onPositionTarget(m)
	case *common.MessageRequestDataStream:
		v.onStreamRequest(m)
	case *common.MessageSetMode:
		v.SetMode(v.kind.Mode(m.CustomMode))
	case *common.MessageSetGpsGlobalOrigin:
		v.setOrigin(mavlink.FromE7(m.Latitude, m.Longitude))
	case *common.MessageParamRequestRead:
		v.sendParam(m.ParamId)
	case *common.MessageParamSet:
		v.setParam(m.ParamId, float64(m.ParamValue))
	case *common.MessageSysStatus:
		if m.OnboardControlSensorsEnabled&^m.OnboardControlSensorsHealth&WaterSensor != 0 {
			v.Fail(Leak)
		}
	}
}

func (v *Vehicle) onCommand(m *common.MessageCommandLong) common.MAV_RESULT {
	switch m.Command {
	case common.MAV_CMD_DO_SET_MODE:
		if common.MAV_MODE_FLAG(m.Param1)&common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED == 0 {
			return common.MAV_RESULT_DENIED
		}
		if !v.SetMode(v.kind.Mode(uint32(m.Param2))) {
			return common.MAV_RESULT_FAILED
		}
	case common.MAV_CMD_MISSION_START:
		if !v.SetMode(autopilot.Auto) {
			return common.MAV_RESULT_FAILED
		}
	case common.MAV_CMD_COMPONENT_ARM_DISARM:
		switch m.Param1 {
		case 0:
			v.Disarm()
		case 1:
			v.Arm()
		default:
			return common.MAV_RESULT_UNSUPPORTED
		}
	case common.MAV_CMD_DO_CHANGE_SPEED:
		if !(m.Param2 > 0) {
			return common.MAV_RESULT_FAILED
		}
		v.setSpeed(float64(m.Param2))
	case common.MAV_CMD_SET_MESSAGE_INTERVAL, common.MAV_CMD_REQUEST_MESSAGE:
		return v.onMessageRequest(m)
	default:
		return common.MAV_RESULT_UNSUPPORTED
	}
	return common.MAV_RESULT_ACCEPTED
}
