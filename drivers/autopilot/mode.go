package autopilot

// Mode is a flight mode, by the name that ground stations show. Its number
// depends on the Kind.
type Mode string

// Unknown is a mode that is not listed here, and any mode of an Other vehicle.
const Unknown Mode = "UNKNOWN"

// The modes of both kinds.
const (
	Manual Mode = "MANUAL"
	Acro   Mode = "ACRO"
	Auto   Mode = "AUTO"
	Guided Mode = "GUIDED"
	Circle Mode = "CIRCLE"
)

// A sub's modes.
const (
	Stabilize   Mode = "STABILIZE"
	AltHold     Mode = "ALT_HOLD"
	Surface     Mode = "SURFACE"
	PosHold     Mode = "POSHOLD"
	MotorDetect Mode = "MOTOR_DETECT"
	SurfTrak    Mode = "SURFTRAK"
)

// A boat's modes. Hold stops the motors, and needs no position; Loiter keeps
// station, and needs one.
const (
	Hold     Mode = "HOLD"
	Loiter   Mode = "LOITER"
	Steering Mode = "STEERING"
	Follow   Mode = "FOLLOW"
	Simple   Mode = "SIMPLE"
	Dock     Mode = "DOCK"
	RTL      Mode = "RTL"
	SmartRTL Mode = "SMART_RTL"
)

func (m Mode) String() string { return string(m) }
