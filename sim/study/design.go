package study

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Design is all that decides a study's runs.
type Design struct {
	Site      string   `json:"site"`
	Synthetic bool     `json:"synthetic"`
	Grid      geo.Grid `json:"grid"`
	// Digests of the site file and of the truth's values.
	SiteDigest  string `json:"site_digest"`
	TruthDigest string `json:"truth_digest"`

	Planners      []string       `json:"planners"`
	Models        []string       `json:"models"`
	Distances     []float64      `json:"distances_m"`
	Mission       survey.Mission `json:"mission"`
	Rate          float64        `json:"rate"`
	Noise         float64        `json:"noise"`
	Unconstrained bool           `json:"unconstrained"`
	Bound         bool           `json:"bound"`
	Starts        []geo.LatLon   `json:"starts"`

	Scored   int `json:"scored_cells"`
	Withheld int `json:"withheld_cells"`
}

// Setting is what the runs of a group share.
type Setting struct {
	Model    string  `json:"model"`
	Distance float64 `json:"budget_m"` // 0 for none
	Planner  string  `json:"planner"`
}

func (s Setting) String() string {
	text := fmt.Sprintf("planner %s, model %s", s.Planner, s.Model)
	if s.Distance > 0 {
		text += fmt.Sprintf(", %g m", s.Distance)
	}
	return text
}

func (d *Design) budgets() []float64 {
	if len(d.Distances) == 0 {
		return []float64{0}
	}
	return d.Distances
}

// Jobs are numbered by model, budget, planner and start, in that order. The
// models' bounds follow.
func (d *Design) traverses() int {
	return len(d.Models) * len(d.budgets()) * len(d.Planners) * len(d.Starts)
}

func (d *Design) jobs() int {
	if d.Bound {
		return d.traverses() + len(d.Models)
	}
	return d.traverses()
}

func (d *Design) traverse(job int) (s Setting, start int) {
	budgets := d.budgets()
	job, start = job/len(d.Starts), job%len(d.Starts)
	job, s.Planner = job/len(d.Planners), d.Planners[job%len(d.Planners)]
	s.Model, s.Distance = d.Models[job/len(budgets)], budgets[job%len(budgets)]
	return s, start
}

// Continuous reports whether runs sample all along the way. Their curves are
// then against distance, and otherwise against samples.
func (d *Design) Continuous() bool { return d.Mission.Samples == 0 }

// curveSteps is the most points that a curve has after its first.
const curveSteps = 20

// marks returns the samples, or the metres, at the points of a curve.
func (d *Design) marks(s Setting) []float64 {
	var marks []float64
	for i := range curveSteps + 1 {
		if d.Continuous() {
			marks = append(marks, s.Distance*float64(i)/curveSteps)
		} else {
			marks = append(marks, float64(d.Mission.Samples*i/curveSteps))
		}
	}
	return slices.Compact(marks)
}

// example returns the start whose tracks are kept: the most central.
func (d *Design) example() int { return central(d.startPoints()) }

func (d *Design) startPoints() []geo.XY {
	points := make([]geo.XY, len(d.Starts))
	for i, at := range d.Starts {
		points[i] = d.Grid.Project(at)
	}
	return points
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// differs names the first thing that two designs do not share, or is empty.
func (d *Design) differs(other *Design) string {
	for _, part := range []struct {
		name string
		of   func(*Design) any
	}{
		{"site", func(d *Design) any { return d.SiteDigest }},
		{"truth", func(d *Design) any { return d.TruthDigest }},
		{"--planner", func(d *Design) any { return d.Planners }},
		{"--model", func(d *Design) any { return d.Models }},
		{"--distance", func(d *Design) any { return d.Distances }},
		{"--samples", func(d *Design) any { return d.Mission.Samples }},
		{"--seed", func(d *Design) any { return d.Mission.Seed }},
		{"--unconstrained", func(d *Design) any { return d.Unconstrained }},
		{"--recovery", func(d *Design) any { return []any{d.Mission.Recovery, d.Mission.OpenEnded} }},
		{"route flags", func(d *Design) any { return d.Mission }},
		{"--starts", func(d *Design) any { return d.Starts }},
		{"settings", func(d *Design) any { return d }},
	} {
		a, _ := json.Marshal(part.of(d))
		b, _ := json.Marshal(part.of(other))
		if !slices.Equal(a, b) {
			return part.name
		}
	}
	return ""
}

// Protocol words what each run does.
func (d *Design) Protocol() string {
	text := fmt.Sprintf("%d starts, %d samples a run", len(d.Starts), d.Mission.Samples)
	if d.Continuous() {
		text = fmt.Sprintf("%d starts, sampling all along the way", len(d.Starts))
	}
	switch {
	case d.Mission.OpenEnded:
		text += ", ending anywhere"
	case d.Mission.Recovery == geo.LatLon{}:
		text += ", back to the start"
	default:
		text += fmt.Sprintf(", ending at %v", d.Mission.Recovery)
	}
	if d.Unconstrained {
		text += ", over all mapped water however shallow"
	}
	return text
}
