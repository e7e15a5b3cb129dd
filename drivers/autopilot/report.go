package autopilot

import (
	"time"

	"reefnode/site/geo"
)

// Report is something that was heard: an Order, or one of the types below.
type Report interface{ report() }

// Heartbeat comes each second, and at once on a change of mode.
type Heartbeat struct {
	Kind  Kind
	Armed bool
	Mode  Mode
	// Failsafe says that one of the autopilot's own failsafes has fired, so a
	// change of mode may be its doing and not a pilot's.
	Failsafe bool
}

// Position is where the autopilot believes it is.
type Position struct {
	Boot time.Duration // the autopilot's own clock
	At   geo.LatLon
	// Depth is in m, positive down, and 0 for a boat. It comes from the pressure
	// sensor, so it is good even when not Valid.
	Depth    float64
	Velocity Velocity
	Valid    bool // the EKF vouches for At, which looks plausible either way
	// DeadReckoned marks a Valid position that is summed from a DVL's
	// velocities, so that its error grows.
	DeadReckoned bool
	// Coasting is how long the EKF has had neither a GPS fix nor a DVL to go by,
	// or 0. It is the first sign of a lost position: Valid holds for 4 to 7 s more.
	Coasting time.Duration
}

// Velocity is over the ground, in m/s.
type Velocity struct{ North, East, Down float64 }

// Attitude is in radians: right side down, nose up, and clockwise from true north.
type Attitude struct {
	Boot             time.Duration
	Roll, Pitch, Yaw float64
}

// GPS is the receiver's own reading, which the EKF of a DVL vehicle may not use.
type GPS struct {
	At       geo.LatLon
	Fixed    bool    // in three dimensions; At is stale otherwise
	Accuracy float64 // m, horizontal; 0 if the receiver does not say
}

// Battery comes only from a vehicle that has a battery monitor.
type Battery struct {
	Volts float64 // 0 if unknown
	// Remaining is a share from 0 to 1, or -1 if unknown. ArduPilot counts down
	// from full at each boot, whatever the charge was.
	Remaining float64
	// Low says that the autopilot's own limits are passed, or that its monitor
	// has failed.
	Low bool
}

// Range is the height above the seabed, by a rangefinder that looks down.
type Range struct {
	Boot   time.Duration
	Metres float64 // along the beam
	Max    float64 // m, the sensor's reach
	Valid  bool    // within its limits; it goes on reporting beyond them
}

// Leak says that there is water in the hull. It is repeated every 20 s.
type Leak struct{}

// Reboot says that the autopilot's clock has started again. It comes just
// before the first Position on the new clock.
type Reboot struct{}

// GotoResult answers a Goto, without saying which. A goto is refused outside
// GUIDED and outside the fence. One sent while disarmed is accepted and then
// forgotten.
type GotoResult struct{ Accepted bool }

// Origin is the place from which the EKF reckons. It answers SetOrigin.
type Origin struct{ At geo.LatLon }

// Param answers ReadParam, or announces a change.
type Param struct {
	Name  string
	Value float64
}

// Text is a line meant for the pilot.
type Text struct {
	Severity Severity
	Text     string
}

// Neighbour is the heartbeat of anyone but our autopilot. Only an observer
// reports it.
type Neighbour struct{ System, Component byte }

// GroundStation is the heartbeat of one, which an observer reports as a Neighbour.
type GroundStation struct{}

func (GroundStation) report() {}
func (Heartbeat) report()     {}
func (Position) report()      {}
func (Attitude) report()      {}
func (GPS) report()           {}
func (Battery) report()       {}
func (Range) report()         {}
func (Leak) report()          {}
func (Reboot) report()        {}
func (GotoResult) report()    {}
func (Origin) report()        {}
func (Param) report()         {}
func (Text) report()          {}
func (Neighbour) report()     {}
func (Order) report()         {}
