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

// Mode is a flight mode, as far as the loop cares.
type Mode int

// OtherMode is any mode of the pilot's, and every mode of a vehicle that is
// not an ArduSub.
const (
	OtherMode Mode = iota
	Guided
	AltHold
	Surface
)

// Heartbeat is the autopilot's state.
type Heartbeat struct {
	Armed bool
	Mode  Mode
}

// Position is where the autopilot believes the vehicle is. Depth holds even
// when it is not Valid.
type Position struct {
	At    geo.LatLon
	Depth float64
	Valid bool
	Boot  time.Duration // the autopilot's clock
}

// Answer is the autopilot's reply to a Goto.
type Answer struct{ Accepted bool }

// Reading is a spectrum, or nil for a line that could not be read.
type Reading struct{ Spectrum []float32 }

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
func (Position) event()  {}
func (Answer) event()    {}
func (Reading) event()   {}
func (Planned) event()   {}
func (Refitted) event()  {}

// Command is something to be done: one of the types below, or a [Job].
type Command interface{ command() }

// Goto sends the vehicle along a straight leg.
type Goto struct {
	At    geo.LatLon
	Depth float64
}

// SetMode asks for a flight mode.
type SetMode struct{ Mode Mode }

// Ascend asks a vehicle in AltHold to rise a little.
type Ascend struct{}

// Say is a line for the pilot.
type Say struct{ Text string }

// Keep is a record for the survey file.
type Keep struct{ survey.Record }

// Job is slow work for whoever owns the map. Jobs must be done in order.
type Job interface {
	Command
	job()
}

// Absorb adds a sample to the map. It may be answered by a Refitted.
type Absorb struct{ Sample *survey.Sample }

// Plan asks for the next station.
type Plan struct {
	ID    int
	Start geo.LatLon // where steering began
	planner.Request
}

// Refit asks for the survey's last refit.
type Refit struct{}

// Snapshot offers the state after every earlier command, to shorten a restart.
type Snapshot struct{ Memory Memory }

func (Goto) command()     {}
func (SetMode) command()  {}
func (Ascend) command()   {}
func (Say) command()      {}
func (Keep) command()     {}
func (Absorb) command()   {}
func (Plan) command()     {}
func (Refit) command()    {}
func (Snapshot) command() {}

func (Absorb) job()   {}
func (Plan) job()     {}
func (Refit) job()    {}
func (Snapshot) job() {}
