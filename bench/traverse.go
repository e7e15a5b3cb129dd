package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// traverse times the paper's protocol beside the NumPy reference, and compares
// how far each travels and how well it scores.
//
// Both start from hyperparameters fitted to 300 cells, which is not timed. The
// reference's time is its choice of 19 stations. Ours also has the set-up of the
// map and the planner, routing, sensing and encoding spectra, and four refits.
func traverse() {
	header("scene", "travel", "planner", "reefnode, ms", "reference, ms", "ratio", "reefnode, m", "reference, m", "reefnode, RMSE", "its stations on the reference's map", "reference, RMSE")
	for _, name := range []string{"lizard", "samson"} {
		for _, travel := range []string{"anywhere", "charted"} {
			s := replay(name, 0)
			if chart := s.World.Site.Chart; travel == "anywhere" {
				chart.Depth, chart.Inside = slices.Repeat([]float32{10}, len(chart.Depth)), slices.Repeat([]bool{true}, len(chart.Depth))
			}
			base, tuning := s.mapOf("paper", s.draw(rand.New(rand.NewPCG(0, 12)), 300), estimator.Tuning{})
			base.Pretrain(tuning)
			starts := s.joinedStarts(49)
			for _, strategy := range []string{"info-gain", "max-entropy", "random-edge"} {
				if travel == "charted" && strategy != "info-gain" {
					continue
				}
				ours, paths := s.paperTraverses(base, strategy, starts)
				theirs := ask("traverse", map[string]any{
					"Script": filepath.Join(*dataDir, "..", "reference", "paper_method.py"), "Scene": filepath.Join(*dataDir, name+"-replay"),
					"Planner": strategy, "Paths": paths, "Rounds": traverseRounds,
				})
				row(name, travel, strategy, fmt.Sprintf("%.2f", ours.MS), fmt.Sprintf("%.2f", theirs.MS), fmt.Sprintf("%.1f", theirs.MS/ours.MS),
					math.Round(ours.Metres), math.Round(theirs.Metres), fmt.Sprintf("%.3f", ours.RMSE), fmt.Sprintf("%.3f", theirs.GivenRMSE), fmt.Sprintf("%.3f", theirs.RMSE))
			}
		}
	}
}

// Each side's time is the least, over this many rounds, of its mean over the starts.
const traverseRounds = 5

// joinedStarts spreads starts over the water that is joined to the scene's own.
func (s *scene) joinedStarts(count int) (starts []geo.XY) {
	site := s.World.Site
	home := site.Grid.Project(s.Start)
	for _, cell := range estimator.Thin(s.scorer.Cells, 4*count) {
		o := planner.Options{Name: "random-edge", Start: site.Grid.Centre(cell), Recovery: &home, Budget: planner.Unlimited, Vehicle: planner.Vehicle{Speed: 1}}
		if _, err := planner.New(site, nil, o); err == nil {
			starts = append(starts, o.Start)
		}
	}
	spread := make([]geo.XY, count)
	for i := range spread {
		spread[i] = starts[i*len(starts)/count]
	}
	return spread
}

func (s *scene) paperTraverses(base *estimator.Map, strategy string, starts []geo.XY) (a answer, paths [][]geo.XY) {
	mission := survey.DefaultMission()
	mission.Planner, mission.Model, mission.Samples, mission.OpenEnded = strategy, "paper", 20, true
	a.MS = math.Inf(1)
	n := float64(len(starts))
	for round := range traverseRounds + 1 {
		began := time.Now()
		for i, start := range starts {
			mission.Seed = uint64(1 + i)
			worker := node.NewWorkerOn(base.Fresh(), mission)
			t := must(s.Traverse(context.Background(), worker, s.World.Site.Grid.Unproject(start), nil))
			if round == 0 {
				paths = append(paths, nil)
				for _, cell := range worker.Map.Summaries().Cells {
					paths[i] = append(paths[i], s.World.Site.Grid.Centre(int(cell)))
				}
				a.Metres += t.Spent.Metres / n
				a.RMSE += s.scorer.CoverRMSE(worker.Map.Cover(s.scorer.Cells)) / n
			}
		}
		if round > 0 {
			a.MS = min(a.MS, ms(time.Since(began))/n)
		}
	}
	return a, paths
}
