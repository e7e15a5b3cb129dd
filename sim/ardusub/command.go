package ardusub

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
)

// Receive takes bytes sent to the vehicle, cut anywhere, and acts on them at
// once. Any sender is obeyed.
func (v *Vehicle) Receive(data []byte) {
	for _, p := range v.in.Decode(data) {
		switch m := p.Message.(type) {
		case *common.MessageCommandLong:
			if forUs(m.TargetSystem, m.TargetComponent) {
				v.out.Encode(&common.MessageCommandAck{
					Command: m.Command, Result: v.onCommand(m), TargetSystem: p.System, TargetComponent: p.Component,
				})
			}
		case *common.MessageMissionItemInt:
			if forUs(m.TargetSystem, m.TargetComponent) {
				v.out.Encode(&common.MessageMissionAck{
					Type: v.onMissionItem(m), MissionType: m.MissionType, TargetSystem: p.System, TargetComponent: p.Component,
				})
			}
		case *common.MessageSetPositionTargetGlobalInt:
			if forUs(m.TargetSystem, m.TargetComponent) {
				v.onPositionTarget(m)
			}
		case *common.MessageRequestDataStream:
			if forUs(m.TargetSystem, m.TargetComponent) {
				v.onStreamRequest(m)
			}
		}
	}
}

// forUs takes 0 as "everyone".
func forUs(targetSystem, targetComponent byte) bool {
	return (targetSystem == 0 || targetSystem == system) &&
		(targetComponent == 0 || targetComponent == autopilot.Component)
}

func (v *Vehicle) onCommand(m *common.MessageCommandLong) common.MAV_RESULT {
	switch m.Command {
	case common.MAV_CMD_DO_SET_MODE:
		if common.MAV_MODE_FLAG(m.Param1)&common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED == 0 {
			return common.MAV_RESULT_DENIED
		}
		if !v.SetMode(autopilot.Mode(m.Param2)) {
			return common.MAV_RESULT_FAILED
		}
	case common.MAV_CMD_COMPONENT_ARM_DISARM:
		switch m.Param1 {
		case 0:
			v.Disarm()
		case 1:
			v.arm()
		default:
			return common.MAV_RESULT_UNSUPPORTED
		}
	case common.MAV_CMD_SET_MESSAGE_INTERVAL:
		return v.setInterval(uint32(m.Param1), time.Duration(m.Param2)*time.Microsecond)
	default:
		return common.MAV_RESULT_UNSUPPORTED
	}
	return common.MAV_RESULT_ACCEPTED
}

// setInterval takes 0 as the default period, and less as "stop".
func (v *Vehicle) setInterval(id uint32, period time.Duration) common.MAV_RESULT {
	if period == 0 {
		period = unaskedPeriod
	}
	switch id {
	case (*common.MessageGlobalPositionInt)(nil).GetID():
		v.streams.position.setPeriod(period)
	case (*ardupilotmega.MessageEkfStatusReport)(nil).GetID():
		v.streams.ekf.setPeriod(period)
	default:
		return common.MAV_RESULT_DENIED
	}
	return common.MAV_RESULT_ACCEPTED
}

// onStreamRequest is how ground stations ask; it overrides setInterval.
func (v *Vehicle) onStreamRequest(m *common.MessageRequestDataStream) {
	var period time.Duration
	if m.StartStop != 0 && m.ReqMessageRate > 0 {
		period = time.Second / time.Duration(m.ReqMessageRate)
	}
	all := m.ReqStreamId == common.MAV_DATA_STREAM_ALL
	if all || m.ReqStreamId == common.MAV_DATA_STREAM_POSITION {
		v.streams.position.setPeriod(period)
	}
	if all || m.ReqStreamId == common.MAV_DATA_STREAM_EXTRA3 {
		v.streams.ekf.setPeriod(period)
	}
}
