package survey

import (
	"time"

	"reefnode/estimator"
	"reefnode/site/geo"
)

// Record is one entry of the log.
type Record struct {
	Time time.Duration // on the survey's clock, which stands still between processes
	Body Body
}

// Body is what a record says: a pointer to one of the types below.
type Body interface{ kind() kind }

// The numbers are part of the file format.
type kind byte

const (
	kindSample kind = iota + 1
	kindPose
	kindRejection
	kindPhase
	kindPlan
	kindWaypoint
	kindArrival
	kindRefit
)

// Sample is a spectrum that passed the quality gate, as it was received.
type Sample struct {
	At       geo.LatLon
	Depth    float64 // of the vehicle
	Spectrum []float32
}

// Pose is where the autopilot said the vehicle was.
type Pose struct {
	At       geo.LatLon
	Depth    float64
	Distance float64       // the odometer, in metres
	Boot     time.Duration // the autopilot's clock
}

// Rejection is a reading that did not become a sample.
type Rejection struct {
	Reason string `json:"reason"`
}

// Phase is the node's authority over the vehicle.
type Phase string

// A survey goes from Standby through Steering, Returning and Surfacing to
// Finished, unless it is Released on the way.
const (
	Standby   Phase = ""          // recording, and waiting for a start order
	Steering  Phase = "steering"  // flying from station to station
	Returning Phase = "returning" // flying to the recovery point
	Surfacing Phase = "surfacing"
	Released  Phase = "released" // someone else took the vehicle; still recording
	Finished  Phase = "finished"
)

// PhaseChange marks the start of a phase.
type PhaseChange struct {
	Phase  Phase      `json:"phase"`
	Reason string     `json:"reason"`
	At     geo.LatLon `json:"at"`
	// Blind marks an ascent in ALT_HOLD that the node asked for, which a
	// restart could not otherwise tell from the pilot's taking over.
	Blind bool `json:"blind,omitempty"`
}

// Plan is the planner's choice of the next station.
type Plan struct {
	Station int `json:"station"` // a cell of the site's grid
	// Uncertainty is the map's typical standard deviation of cover at the time.
	Uncertainty float64 `json:"uncertainty"`
}

// Waypoint is a leg that passed the safety check and was sent.
type Waypoint struct {
	At    geo.LatLon `json:"at"`
	Depth float64    `json:"depth_m"`
}

// Arrival is a station reached.
type Arrival struct {
	Station int `json:"station"`
}

// Refit is a new set of hyperparameters, in force from here on.
type Refit struct {
	estimator.Tuning
}

func (*Sample) kind() kind      { return kindSample }
func (*Pose) kind() kind        { return kindPose }
func (*Rejection) kind() kind   { return kindRejection }
func (*PhaseChange) kind() kind { return kindPhase }
func (*Plan) kind() kind        { return kindPlan }
func (*Waypoint) kind() kind    { return kindWaypoint }
func (*Arrival) kind() kind     { return kindArrival }
func (*Refit) kind() kind       { return kindRefit }
