package loop

import (
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Command is something to be done: one of the types below, or a [Job].
type Command interface{ command() }

// Goto sends the vehicle along a straight leg.
type Goto struct {
	At    geo.LatLon
	Depth float64
	Speed float64 // m/s, or 0 to leave the autopilot's own
}

// SetMode asks for a flight mode.
type SetMode struct{ Mode Mode }

// Ascend asks a vehicle in Hold to rise a little.
type Ascend struct{}

// Say is a line for the pilot.
type Say struct {
	Severity Severity
	Text     string
}

// Severity says how much a line matters.
type Severity int

// A Critical line says that the vehicle is in danger.
const (
	Notice Severity = iota
	Warning
	Critical
)

// SetOrigin tells a vehicle that dead-reckons where it was launched.
type SetOrigin struct{ At geo.LatLon }

// Reply answers the Order with the same ID.
type Reply struct {
	Obeyed bool
	ID     int
	Why    string // it was refused
}

// Keep is a record for the survey file.
type Keep struct{ survey.Record }

// Job is slow work for whoever owns the map. Jobs must be done in order.
type Job interface {
	Command
	job()
}

// Absorb adds a sample to the map. It may be answered by a Refitted.
type Absorb struct{ Sample *survey.Sample }

// Correct moves the samples that were dead-reckoned before a fix.
type Correct struct{ Fix *survey.Fix }

// Plan asks for the next station.
type Plan struct {
	ID    int
	Start geo.LatLon // where steering began
	planner.Request
	// A swimmer's has the rest of a [planner.SwimRequest], and is answered by a [Routed].
	Skipped []int
	Keep    *geo.XY
}

// Refit asks for the survey's last refit.
type Refit struct{}

// Snapshot offers the state after every earlier command, to shorten a restart.
type Snapshot struct{ Memory Memory }

func (Goto) command()      {}
func (SetMode) command()   {}
func (Ascend) command()    {}
func (Say) command()       {}
func (SetOrigin) command() {}
func (Reply) command()     {}
func (Correct) command()   {}
func (Keep) command()      {}
func (Absorb) command()    {}
func (Plan) command()      {}
func (Refit) command()     {}
func (Snapshot) command()  {}

func (Absorb) job()   {}
func (Correct) job()  {}
func (Plan) job()     {}
func (Refit) job()    {}
func (Snapshot) job() {}
