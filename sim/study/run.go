package study

import "reefnode/site/geo"

// Metric is a measure of a run. Lower is better in all of them.
type Metric int

// The measures of a map, which a curve has, and then those of a track.
const (
	Entropy Metric = iota
	SpectralRMSE
	KLD
	CoverRMSE
	Distance
	Roughness

	mapMetrics = Distance
	metrics    = Roughness + 1
)

var metricNames = [metrics]struct{ key, title string }{
	{"entropy", "entropy, nats"}, {"spectral_rmse", "spectral RMSE"}, {"cover_kld", "cover KLD"},
	{"cover_rmse", "cover RMSE"}, {"distance_m", "distance, m"}, {"roughness_deg", "roughness, °"},
}

func (m Metric) String() string { return metricNames[m].key }

// MarshalText gives the metric's name in files.
func (m Metric) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// Scores are the measures of one map, by [Metric].
type Scores [mapMetrics]float64

// Run is one traverse, or a model's bound, which has a Curve of one point.
type Run struct {
	// Curve has a point for each of the group's marks. The last is the finished
	// map, refitted, and a run that ends early holds that from then on.
	Curve     []Scores `json:"curve"`
	Samples   int      `json:"samples"`
	Distance  float64  `json:"distance_m"`
	Seconds   float64  `json:"time_s"`
	Roughness float64  `json:"roughness_deg"`
	Why       string   `json:"end_reason"`
	Planning  float64  `json:"planning_s"` // by the wall clock

	// Only the example start's runs keep these; see [sim.Traverse].
	Track    []geo.XY `json:"track,omitempty"`
	Stations []int    `json:"stations,omitempty"`
}

// Final returns a measure of the finished run.
func (r *Run) Final(m Metric) float64 {
	switch m {
	case Distance:
		return r.Distance
	case Roughness:
		return r.Roughness
	}
	return r.Curve[len(r.Curve)-1][m]
}
