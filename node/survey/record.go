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
	kindPlainSample kind = iota + 1 // format 1's, which is only read
	kindPose
	kindRejection
	kindPhase
	kindPlan
	kindWaypoint
	kindArrival
	kindRefit
	kindSample
	kindCounts
	kindAlert
	kindMark
	kindFix
	kindBattery
	kindSkipped
	kindPhoto
	kindLabel
	kindUndo
	kindClass
	kindHeard
	kindJoined
	kindAlarm
	kindOrder
)

// Sample is a spectrum of the seabed's reflectance, or a photo, that passed the
// gates, and where the sensor was at its instant. Lengths are metres.
type Sample struct {
	At     geo.LatLon
	Depth  float64
	Height float64 // above the seabed; 0 if unknown
	// Reckoned is how far the vehicle had dead-reckoned since its last [Fix].
	Reckoned float64
	Lag      time.Duration // from that instant to the record's time
	Spectrum []float32
	Photo    *Photo // in place of a spectrum
}

// Counts is a spectrum as the instrument gave it, whether or not it passed the
// gates, so that it can be calibrated again. At is zero if there was no position.
type Counts struct {
	Sample
	Tilt     float64 // degrees
	Exposure time.Duration
	Upward   bool // from the downwelling sensor
}

// Pose is where the autopilot said the vehicle was.
type Pose struct {
	At       geo.LatLon
	Depth    float64
	Distance float64       // the odometer, in metres
	Boot     time.Duration // the autopilot's clock
	Reckoned float64       // see [Sample]
}

// Rejection is a reading that did not become a sample.
type Rejection struct {
	Reason string `json:"reason"`
}

// Plan is the planner's choice of the next station.
type Plan struct {
	Station int `json:"station"` // a cell of the site's grid
	// Uncertainty is the map's typical standard deviation of cover at the time.
	Uncertainty float64 `json:"uncertainty"`
	// Pace is how many times longer than predicted the way was allowed to take.
	Pace float64 `json:"pace,omitzero"`
}

// Waypoint is a leg that passed the safety check and was sent.
type Waypoint struct {
	At    geo.LatLon `json:"at"`
	Depth float64    `json:"depth_m"`
}

// Arrival is a station reached.
type Arrival struct {
	Station int  `json:"station"`
	Ordered bool `json:"ordered,omitempty"` // it is the place of a [Look]
}

// Refit is a new set of hyperparameters, in force from here on.
type Refit struct {
	estimator.Tuning
}

// Alert is a safety event, and what the node did about it.
type Alert struct {
	Event  string     `json:"event"`
	Action string     `json:"action"`
	At     geo.LatLon `json:"at"`
}

// Mark is a square that routes keep out of from here on.
type Mark struct {
	At   geo.LatLon `json:"at"`
	Half float64    `json:"half_width_m"`
}

// Fix is a satellite position taken by a vehicle that dead-reckons. Vectors are
// metres on the site's grid.
type Fix struct {
	// Error is the true position less the reckoned one, after Reckoned metres.
	Error    geo.XY  `json:"error_m"`
	Reckoned float64 `json:"reckoned_m"`
	// Offset is added to the autopilot's positions from here on.
	Offset geo.XY `json:"offset_m"`
}

// Correct moves a position that was reckoned before the fix, taking the error
// to have grown evenly with distance. It also returns how far that is from the
// nearer of this fix and the last.
func (f *Fix) Correct(g geo.Grid, at geo.LatLon, reckoned float64) (geo.LatLon, float64) {
	if reckoned == 0 || f.Reckoned == 0 {
		return at, reckoned
	}
	p, share := g.Project(at), min(1, reckoned/f.Reckoned)
	return g.Unproject(geo.XY{X: p.X + share*f.Error.X, Y: p.Y + share*f.Error.Y}), min(share, 1-share) * f.Reckoned
}

// Battery is a new level of charge.
type Battery struct {
	Percent float64 `json:"percent"`
}

// Skipped counts what a port has carried that was of no use, since the last
// such record.
type Skipped struct {
	Counts map[string]int `json:"counts,omitempty"` // by kind
}

func (s *Sample) kind() kind {
	if s.Photo != nil {
		return kindPhoto
	}
	return kindSample
}

func (*Pose) kind() kind        { return kindPose }
func (*Rejection) kind() kind   { return kindRejection }
func (*PhaseChange) kind() kind { return kindPhase }
func (*Plan) kind() kind        { return kindPlan }
func (*Waypoint) kind() kind    { return kindWaypoint }
func (*Arrival) kind() kind     { return kindArrival }
func (*Refit) kind() kind       { return kindRefit }
func (*Counts) kind() kind      { return kindCounts }
func (*Alert) kind() kind       { return kindAlert }
func (*Mark) kind() kind        { return kindMark }
func (*Fix) kind() kind         { return kindFix }
func (*Battery) kind() kind     { return kindBattery }
func (*Skipped) kind() kind     { return kindSkipped }
