package study

import (
	"encoding/csv"
	"fmt"
	"io"

	"reefnode/site/table"
)

// boundName stands for a planner's in the rows of the all-cells bound.
const boundName = "all-cells"

// sheet adds a row to a table. A [Setting] and an [Estimate] each fill three
// cells, and a slice its length.
type sheet func(cells ...any)

func (r *Result) tables() []output {
	all := []output{
		csvFile("runs.csv", r.runRows), csvFile("curves.csv", r.curveRows), csvFile("summary.csv", r.summaryRows),
		csvFile("rankings.csv", r.rankingRows), csvFile("correlations.csv", r.correlationRows), csvFile("timings.csv", r.timingRows),
	}
	if r.Design.Continuous() {
		all = append(all, csvFile("reach.csv", r.reachRows))
	}
	return all
}

func csvFile(name string, fill func(sheet)) output {
	return output{name, func(w io.Writer) error {
		var rows [][]string
		fill(func(cells ...any) { rows = append(rows, flatten(nil, cells...)) })
		return csv.NewWriter(w).WriteAll(rows)
	}}
}

func flatten(row []string, cells ...any) []string {
	for _, cell := range cells {
		switch v := cell.(type) {
		case []any:
			row = flatten(row, v...)
		case Setting:
			row = flatten(row, v.Model, budget(v.Distance), v.Planner)
		case Estimate:
			row = flatten(row, v.Mean, v.Low, v.High)
		case float64:
			row = append(row, Number(v).String())
		case string:
			row = append(row, table.Text(v))
		default:
			row = append(row, fmt.Sprint(v))
		}
	}
	return row
}

func budget(metres float64) Number {
	if metres == 0 {
		return unknown
	}
	return Number(metres)
}

// each lists something of the first count metrics.
func each(count Metric, of func(Metric) any) []any {
	var cells []any
	for m := range count {
		cells = append(cells, of(m))
	}
	return cells
}

var settingHeads = []any{"model", "budget_m", "planner"}

func estimateHeads(name any) []any {
	return []any{name, fmt.Sprint(name, "_low"), fmt.Sprint(name, "_high")}
}

func metricHeads(count Metric) []any {
	return each(count, func(m Metric) any { return estimateHeads(m) })
}

func (r *Result) runRows(row sheet) {
	row(settingHeads, "start", "lat", "lon", "seed", "samples", each(metrics, func(m Metric) any { return m }), "time_s", "end_reason")
	for _, g := range r.Groups {
		for i, run := range g.Runs {
			// The position has every digit, so that sim can fly from the very same.
			at, seed := r.Design.Starts[i], missionOf(r.Design.Mission, g.Setting, i).Seed
			row(g.Setting, i+1, exact(at.Lat), exact(at.Lon), seed, run.Samples, each(metrics, func(m Metric) any { return run.Final(m) }), run.Seconds, run.Why)
		}
	}
}

// exact is a number that is written in full.
type exact float64

func (r *Result) curveRows(row sheet) {
	along := "samples"
	if r.Design.Continuous() {
		along = "distance_m"
	}
	row(settingHeads, along, metricHeads(mapMetrics))
	for _, g := range r.Groups {
		var curves [mapMetrics][]Estimate
		for m := range mapMetrics {
			curves[m] = g.Curve(m)
		}
		for i, mark := range g.Marks {
			row(g.Setting, mark, each(mapMetrics, func(m Metric) any { return curves[m][i] }))
		}
	}
}

func (r *Result) summaryRows(row sheet) {
	row(settingHeads, "runs", "samples", metricHeads(metrics), estimateHeads("cover_rmse_behind_best"))
	for _, g := range r.Groups {
		row(g.Setting, len(g.Runs), g.Samples, each(metrics, func(m Metric) any { return g.Final[m] }), g.Behind)
	}
	none := Estimate{unknown, unknown, unknown}
	for _, b := range r.Bounds {
		row(Setting{b.Model, 0, boundName}, 1, b.Samples, each(mapMetrics, func(m Metric) any { return Estimate{b.Scores[m], unknown, unknown} }), none, none, none)
	}
}

func (r *Result) rankingRows(row sheet) {
	row("model", "budget_m", "claim", "metric", "lower", "higher", estimateHeads("difference"), "verdict")
	for _, k := range r.Rankings {
		row(k.Model, budget(k.Distance), k.Claim, k.Metric, k.Lower, k.Higher, k.Difference, k.Verdict)
	}
}

func (r *Result) correlationRows(row sheet) {
	row("model", "budget_m", "metric", "r_with_entropy", "points")
	for _, c := range r.Correlations {
		row(c.Model, budget(c.Distance), c.Metric, c.R, c.Points)
	}
}

func (r *Result) reachRows(row sheet) {
	row(settingHeads, "rival", "rival_cover_rmse", "along_m", "by_budget_m")
	for _, x := range r.Reaches {
		row(x.Setting, x.Rival, x.Target, x.Along, x.Budget)
	}
}

func (r *Result) timingRows(row sheet) {
	row(settingHeads, "start", "planning_s")
	for _, g := range r.Groups {
		for i, run := range g.Runs {
			row(g.Setting, i+1, run.Planning)
		}
	}
}
