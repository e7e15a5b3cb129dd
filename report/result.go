package report

import (
	"time"

	"reefnode/estimator"
	"reefnode/models/classify"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Result is a finished map, and the story of its samples.
type Result struct {
	Map     *estimator.Map
	Summary Summary

	// Samples calls visit on each sample that is in the map.
	Samples func(visit func(Sample) error) error
	// Columns names the samples' values.
	Columns []string

	Tracks    [][]geo.LatLon // one for each vehicle
	Waypoints []Waypoint
	Events    []Event
	// Rejections lists the rows of tables that were left out.
	Rejections []Rejection
	// Headers say how each survey was set up, in the order of their tracks.
	Headers []survey.Header
	Extras

	// Albums hold the photos of each survey.
	Albums map[*survey.File]*survey.Album

	classified classify.Model // in place of the live map's cover, unless nil
	piloted    [][]geo.LatLon // the stretches of a track that placed the samples
	counted    []*survey.File // the surveys that hold raw counts
}

// Sample is a row of samples.csv.
type Sample struct {
	Time   time.Duration // with Depth, only from a survey
	At     geo.LatLon
	Depth  float64
	Values []float32
	Photo  string // its file, if it is a photo that was kept
}

// Waypoint is a target that was sent to a vehicle.
type Waypoint struct {
	Vehicle int
	Time    time.Duration
	At      geo.LatLon
	Depth   float64
}

// Rejection is a row of rejected.csv.
type Rejection struct {
	File   string
	Line   int
	Reason string
}

// Event is a change of phase, a safety event or a fix.
type Event struct {
	Time         time.Duration
	What, Detail string
	At           geo.LatLon // zero if unknown
	Alert        bool
	Track        int // the survey's, from 1
}

// Summary is summary.json.
type Summary struct {
	Site       string `json:"site"`
	Synthetic  bool   `json:"synthetic"` // the site was generated
	Simulated  bool   `json:"simulated"` // the samples came from the simulator
	Model      string `json:"model"`
	Classifier string `json:"classifier,omitempty"` // of labels
	Planner    string `json:"planner,omitempty"`

	Samples   int            `json:"samples"`
	Photos    int            `json:"photos,omitempty"`  // of the samples
	Rejected  map[string]int `json:"rejected"`          // by reason
	Alerts    map[string]int `json:"alerts,omitempty"`  // safety events, by name
	Skipped   map[string]int `json:"skipped,omitempty"` // on the ports, by kind
	Distance  float64        `json:"distance_m"`
	Duration  float64        `json:"duration_s"`
	EndReason string         `json:"end_reason"`
	Parts

	// Warning says why the map should not be trusted, if anything is known to.
	Warning string `json:"warning,omitempty"`
	// Notes say what was assumed about the inputs.
	Notes []string `json:"notes,omitempty"`

	Hectares float64 `json:"mapped_ha"`
	Totals   []Total `json:"cover_totals"`
	// The same within the boundary and clear of keep-outs, if that is less.
	BoundaryHectares float64 `json:"boundary_ha,omitempty"`
	BoundaryTotals   []Total `json:"boundary_totals,omitempty"`

	Accuracy *Accuracy `json:"accuracy,omitempty"`

	*Score
	// Learning is the map as it stood after each share of its samples.
	Learning []Learnt `json:"learning,omitempty"`
	// Faults is the schedule and the checks of a simulation with --faults.
	Faults any `json:"faults,omitempty"`

	Recipe

	Files []string `json:"files"` // in the output folder, but for the survey
}

// Total is a class's share of the whole mapped area, with a 90% interval.
type Total struct {
	Class string  `json:"class"`
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Score compares a map with the truth, which only the simulator has.
type Score struct {
	CoverRMSE    float64 `json:"cover_rmse"`
	CoverKLD     float64 `json:"cover_kld"`
	SpectralRMSE float64 `json:"spectral_rmse"` // 0 with no spectra
	// MacroF1 is that of each cell's greatest class.
	MacroF1 float64 `json:"macro_f1"`
	// Coverage is the share of true values within the 90% interval.
	Coverage float64 `json:"cover_coverage_90"`
	// TrueShares is each class's true share of the cells that have a truth.
	TrueShares []float64    `json:"true_shares"`
	Curve      []CurvePoint `json:"curve"`
}

// CurvePoint is the error of the map partway through a survey.
type CurvePoint struct {
	Samples   int     `json:"samples"`
	Distance  float64 `json:"distance_m"`
	Time      float64 `json:"time_s"`
	CoverRMSE float64 `json:"cover_rmse"`
}
