package autopilot

import "github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

// Kind is the firmware and frame behind a heartbeat.
type Kind int

// Other is listened to, and never commanded.
const (
	Other Kind = iota
	Sub        // ArduSub
	Boat       // ArduRover on a boat
)

func (k Kind) String() string { return [...]string{"other", "ArduSub", "ArduRover boat"}[k] }

func kindOf(m *common.MessageHeartbeat) Kind {
	switch {
	case m.Autopilot != common.MAV_AUTOPILOT_ARDUPILOTMEGA:
		return Other
	case m.Type == common.MAV_TYPE_SUBMARINE:
		return Sub
	case m.Type == common.MAV_TYPE_SURFACE_BOAT:
		return Boat
	}
	return Other
}

// numbers gives each kind's modes by their number on the wire. They clash: a
// sub's GUIDED is a boat's HOLD.
var numbers = map[Kind]map[uint32]Mode{
	Sub: {
		0: Stabilize, 1: Acro, 2: AltHold, 3: Auto, 4: Guided, 7: Circle, 9: Surface,
		16: PosHold, 19: Manual, 20: MotorDetect, 21: SurfTrak,
	},
	Boat: {
		0: Manual, 1: Acro, 3: Steering, 4: Hold, 5: Loiter, 6: Follow, 7: Simple, 8: Dock,
		9: Circle, 10: Auto, 11: RTL, 12: SmartRTL, 15: Guided,
	},
}

// Mode returns the mode that a number means to this kind, or Unknown.
func (k Kind) Mode(number uint32) Mode {
	if m, ok := numbers[k][number]; ok {
		return m
	}
	return Unknown
}

// Number undoes Mode, if this kind has the mode.
func (k Kind) Number(m Mode) (uint32, bool) {
	for number, mode := range numbers[k] {
		if mode == m {
			return number, true
		}
	}
	return 0, false
}
