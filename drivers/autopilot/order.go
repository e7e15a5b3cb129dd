package autopilot

import (
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/mavlink"
)

// OrderCommand carries an order: its first parameter is 1 to start and 0 to
// stop. ArduPilot obeys a command for another component of its system whenever
// it has no other link to pass it on to, so this must be one that means nothing
// to it. MISSION_START would put the vehicle in AUTO.
const OrderCommand = common.MAV_CMD_USER_1

// Order is an operator's command to start or stop the survey. Each must be
// given to Answer. A sender that misses the answer repeats the order.
type Order struct {
	Start             bool
	System, Component byte // the sender's
}

// Answer tells an order's sender whether it was obeyed.
func (d *Driver) Answer(o Order, accepted bool) {
	result := common.MAV_RESULT_TEMPORARILY_REJECTED
	if accepted {
		result = common.MAV_RESULT_ACCEPTED
	}
	d.acknowledge(o.System, o.Component, OrderCommand, result)
}

// onCommand returns the order in a command, or nil. A broadcast is no order.
func (d *Driver) onCommand(from mavlink.Packet, system, component byte, c common.MAV_CMD, param1 float32) Report {
	switch {
	case d.self.Observer || !d.isUs(system, component):
	case c != OrderCommand:
		d.acknowledge(from.System, from.Component, c, common.MAV_RESULT_UNSUPPORTED)
	case param1 != 0 && param1 != 1:
		d.acknowledge(from.System, from.Component, c, common.MAV_RESULT_DENIED)
	default:
		return Order{Start: param1 == 1, System: from.System, Component: from.Component}
	}
	return nil
}

func (d *Driver) acknowledge(system, component byte, c common.MAV_CMD, result common.MAV_RESULT) {
	d.out.Encode(&common.MessageCommandAck{Command: c, Result: result, TargetSystem: system, TargetComponent: component})
}

func (d *Driver) isUs(system, component byte) bool {
	return system == d.self.OwnSystem && component == d.self.Component
}
