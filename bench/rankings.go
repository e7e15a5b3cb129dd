package main

import (
	"context"
	"fmt"
	"runtime"

	"reefnode/sim/study"
)

// rankings flies the first paper's protocol on its own model, and says which of
// its findings hold.
func rankings() {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	var results []*study.Result
	header(append(append([]string{"scene"}, papers...), "all cells")...)
	for _, s := range []*scene{lizard(), replay("samson", 0)} {
		o := study.Defaults()
		o.Scene, o.Starts, o.Unconstrained, o.Models, o.Planners = s.Scene, *starts, true, []string{"paper"}, papers
		r, cells := must(study.Compare(context.Background(), o)), []any{s.name}
		for _, name := range papers {
			cells = append(cells, fmt.Sprintf("%.3f", final(r.Group(study.Setting{Model: "paper", Planner: name}))))
		}
		row(append(cells, fmt.Sprintf("%.3f", r.Bounds[0].Scores[study.CoverRMSE]))...)
		results = append(results, r)
	}
	header("the paper finds", "measure", "Lizard", "Samson")
	for i, r := range results[0].Rankings {
		row(r.Claim, r.Metric, r.Verdict, results[1].Rankings[i].Verdict)
	}
	for i, c := range results[0].Correlations {
		row("entropy follows error, r", c.Metric, fmt.Sprintf("%.2f", c.R), fmt.Sprintf("%.2f", results[1].Correlations[i].R))
	}
}
