package loop

import (
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Event is something that happened: one of the types below.
type Event interface{ event() }

// Tick says only that time has passed. The loop needs several a second.
type Tick struct{}

// Kind is a kind of vehicle.
type Kind int

// Any Other is mapped from, and never steered.
const (
	Other Kind = iota
	Sub
	Boat
)

// Mode is a flight mode, as far as the loop cares.
type Mode int

// OtherMode is any mode of the pilot's. Hold is the one that needs no position:
// a sub's ALT_HOLD, or a boat's HOLD.
const (
	OtherMode Mode = iota
	Guided
	Hold
	Surface
)

// Heartbeat is the autopilot's state.
type Heartbeat struct {
	Kind     Kind
	Armed    bool
	Mode     Mode
	Failsafe bool // one of its own has fired
}

// Pilot says that a ground station is there.
type Pilot struct{}

// Position is where the autopilot believes the vehicle is. Depth holds even
// when it is not Valid.
type Position struct {
	At       geo.LatLon
	Depth    float64
	Velocity geo.XY // m/s east and north
	Valid    bool
	// DeadReckoned marks a position whose error grows with distance.
	DeadReckoned bool
	Coasting     time.Duration // for which it has had no sensor to go by
	Boot         time.Duration // the autopilot's clock
}

// Attitude is in radians: right side down, nose up, and clockwise from north.
type Attitude struct {
	Roll, Pitch, Yaw float64
	Boot             time.Duration
}

// GPS is the receiver's own reading.
type GPS struct {
	At       geo.LatLon
	Fixed    bool
	Accuracy float64 // metres; 0 if unknown
}

// Battery is the state of charge.
type Battery struct {
	Percent float64 // negative if unknown
	Volts   float64 // 0 if unknown
	Low     bool    // by the autopilot's own limits
}

// Range is a rangefinder's distance to the seabed, in metres along its beam.
type Range struct {
	Metres float64
	Valid  bool
	Boot   time.Duration
}

// Leak says that there is water in the hull.
type Leak struct{}

// Answer is the autopilot's reply to a Goto.
type Answer struct{ Accepted bool }

// Order is an operator's.
type Order struct {
	Verb survey.Verb
	At   geo.LatLon // to look at
	ID   int
	From string // who gave it
}

// Shutdown says that the process must end. The loop is then to be stepped until
// it is [Loop.Safe].
type Shutdown struct{}

// Reading is a spectrum, not yet placed.
type Reading struct {
	Age   time.Duration // of the middle of its exposure
	Fault error         // why it shows nothing, wherever it was taken
	// Reflectance gives the seabed's, or why it cannot.
	Reflectance func(View) ([]float32, error)
	// Counts is what the instruments gave, if that is not the reflectance itself.
	Counts []survey.Counts
}

// View is how a sensor lay: in metres above the seabed (NaN if unknown) and
// below the surface, and in degrees from straight down.
type View struct{ Altitude, Depth, Tilt float64 }

// Skipped counts, by kind, what the ports have carried that was of no use,
// since the last such event.
type Skipped map[string]int

// Recording says that records have ceased to reach the survey file, or do again.
type Recording struct{ Failed bool }

// Planned answers the Plan with the same ID.
type Planned struct {
	ID int
	planner.Plan
	Uncertainty float64
	Err         error
}

// Refitted says that the map has new hyperparameters.
type Refitted struct {
	Tuning estimator.Tuning
	Final  bool // it answers a Refit
}

func (Tick) event()      {}
func (Heartbeat) event() {}
func (Pilot) event()     {}
func (Position) event()  {}
func (Attitude) event()  {}
func (GPS) event()       {}
func (Battery) event()   {}
func (Range) event()     {}
func (Leak) event()      {}
func (Answer) event()    {}
func (Order) event()     {}
func (Shutdown) event()  {}
func (Reading) event()   {}
func (Skipped) event()   {}
func (Recording) event() {}
func (Planned) event()   {}
func (Refitted) event()  {}
