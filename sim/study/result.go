package study

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Result is a finished study. Its JSON holds no wall-clock time.
type Result struct {
	Design       *Design       `json:"study"`
	Groups       []*Group      `json:"groups"`
	Bounds       []Bound       `json:"bounds"`
	Correlations []Correlation `json:"correlations"`
	Rankings     []Ranking     `json:"rankings"`
	Reaches      []Reach       `json:"reaches"`
}

// Group is the runs of one planner, model and budget.
type Group struct {
	Setting
	Samples Number              `json:"samples"` // the mean
	Final   map[Metric]Estimate `json:"final"`
	// Behind is its cover RMSE less that of the best planner with the same
	// model and budget, start by start.
	Behind Estimate       `json:"cover_rmse_behind_best"`
	Ends   map[string]int `json:"end_reasons"`

	Runs     []*Run    `json:"-"` // by start
	Marks    []float64 `json:"-"` // metres if the study is Continuous, or else samples
	Planning Estimate  `json:"-"` // seconds a run
}

// Bound is what a model scores with a sample of every cell.
type Bound struct {
	Model   string            `json:"model"`
	Samples int               `json:"samples"`
	Scores  map[Metric]Number `json:"scores"`
}

// Correlation is Pearson's, of entropy with an error, over every point after
// the first of all the curves of one model and budget.
type Correlation struct {
	Model    string  `json:"model"`
	Distance float64 `json:"budget_m"`
	Metric   Metric  `json:"metric"`
	R        Number  `json:"r"`
	Points   int     `json:"points"`
}

// Group returns the runs of a setting, or nil.
func (r *Result) Group(s Setting) *Group {
	if i := slices.IndexFunc(r.Groups, func(g *Group) bool { return g.Setting == s }); i >= 0 {
		return r.Groups[i]
	}
	return nil
}

// Values returns a measure of each finished run, by start.
func (g *Group) Values(m Metric) []float64 { return g.each(func(r *Run) float64 { return r.Final(m) }) }

// Curve returns a measure of the map at each of the Marks.
func (g *Group) Curve(m Metric) []Estimate {
	curve := make([]Estimate, len(g.Marks))
	for i := range curve {
		curve[i] = Mean(g.each(func(r *Run) float64 { return r.Curve[i][m] }))
	}
	return curve
}

// Minus returns how far a measure exceeds another group's, paired by start.
func (g *Group) Minus(other *Group, m Metric) Estimate {
	values := g.Values(m)
	for i, v := range other.Values(m) {
		values[i] -= v
	}
	return Mean(values)
}

func (g *Group) each(of func(*Run) float64) []float64 {
	values := make([]float64, len(g.Runs))
	for i, r := range g.Runs {
		values[i] = of(r)
	}
	return values
}

// Contests returns the groups in sets that differ only in planner.
func (r *Result) Contests() [][]*Group {
	return slices.Collect(slices.Chunk(r.Groups, len(r.Design.Planners)))
}

func summarise(d *Design, runs []*Run) *Result {
	r := &Result{Design: d, Bounds: []Bound{}, Rankings: []Ranking{}, Reaches: []Reach{}}
	for job := 0; job < d.traverses(); job += len(d.Starts) {
		s, _ := d.traverse(job)
		g := &Group{Setting: s, Runs: runs[job : job+len(d.Starts)], Marks: d.marks(s), Final: map[Metric]Estimate{}, Ends: map[string]int{}}
		for m := range metrics {
			g.Final[m] = Mean(g.Values(m))
		}
		for _, run := range g.Runs {
			g.Ends[run.Why]++
		}
		g.Samples = Mean(g.each(func(r *Run) float64 { return float64(r.Samples) })).Mean
		g.Planning = Mean(g.each(func(r *Run) float64 { return r.Planning }))
		r.Groups = append(r.Groups, g)
	}
	for i, run := range runs[d.traverses():] {
		b := Bound{d.Models[i], run.Samples, map[Metric]Number{}}
		for m := range mapMetrics {
			b.Scores[m] = Number(run.Final(m))
		}
		r.Bounds = append(r.Bounds, b)
	}
	for _, groups := range r.Contests() {
		best := slices.MinFunc(groups, func(a, b *Group) int { return cmp.Compare(a.Final[CoverRMSE].Mean, b.Final[CoverRMSE].Mean) })
		for _, g := range groups {
			if g.Behind = g.Minus(best, CoverRMSE); d.Continuous() {
				r.reach(g, groups)
			}
		}
		entropy := pooled(groups, Entropy)
		for m := SpectralRMSE; m < mapMetrics; m++ {
			pearson := stat.Correlation(entropy, pooled(groups, m), nil)
			r.Correlations = append(r.Correlations, Correlation{best.Model, best.Distance, m, Number(pearson), len(entropy)})
		}
		r.rank(best.Setting)
	}
	return r
}

// pooled lists a measure at every point of the groups' curves but the first.
func pooled(groups []*Group, m Metric) []float64 {
	var values []float64
	for _, g := range groups {
		for _, run := range g.Runs {
			for _, point := range run.Curve[1:] {
				values = append(values, point[m])
			}
		}
	}
	return values
}
