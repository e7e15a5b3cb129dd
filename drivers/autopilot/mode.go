package autopilot

import "strconv"

// Mode is a flight mode in ArduSub's numbering.
type Mode int

// ArduSub's modes, and Unknown for any mode of another kind of vehicle.
const (
	Unknown     Mode = -1
	Stabilize   Mode = 0
	Acro        Mode = 1
	AltHold     Mode = 2
	Auto        Mode = 3
	Guided      Mode = 4
	Circle      Mode = 7
	Surface     Mode = 9
	PosHold     Mode = 16
	Manual      Mode = 19
	MotorDetect Mode = 20
	SurfTrak    Mode = 21
)

var modeNames = map[Mode]string{
	Unknown:     "UNKNOWN",
	Stabilize:   "STABILIZE",
	Acro:        "ACRO",
	AltHold:     "ALT_HOLD",
	Auto:        "AUTO",
	Guided:      "GUIDED",
	Circle:      "CIRCLE",
	Surface:     "SURFACE",
	PosHold:     "POSHOLD",
	Manual:      "MANUAL",
	MotorDetect: "MOTOR_DETECT",
	SurfTrak:    "SURFTRAK",
}

// String gives the name that ground stations show.
func (m Mode) String() string {
	if name, ok := modeNames[m]; ok {
		return name
	}
	return "mode " + strconv.Itoa(int(m))
}
