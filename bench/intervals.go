package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

// fly runs an open-ended survey from a random start in the site's main water.
func (s *scene) fly(rng *rand.Rand, mission survey.Mission) *estimator.Map {
	site := s.World.Site
	mission.Seed = rng.Uint64()
	for {
		start := site.Grid.Unproject(site.Grid.Centre(s.scorer.Cells[rng.IntN(len(s.scorer.Cells))]))
		// A start is sound if the scene's own can be reached from it.
		probe := survey.DefaultMission()
		probe.Recovery = s.Start
		if must(node.NewWorker(site, probe)).Prepare(start) != nil {
			continue
		}
		mission.OpenEnded = true
		worker := must(node.NewWorker(site, mission))
		flight := sim.NewFlight(s.Launch(start, mission.Seed), worker, mission, loop.Memory{})
		for !flight.Core.Loop.Done() {
			flight.Step()
			flight.Records = nil
		}
		return worker.Map
	}
}

// intervalScore is Gneiting and Raftery's for a 90% interval: its width, plus
// 20 times any miss.
func intervalScore(miss, half float64) float64 { return 2*half + 20*max(0, miss-half) }

// intervals checks the 90% intervals at the end of simulated surveys. The rival
// is the best constant width for that scene and kind of survey, chosen with
// hindsight.
func intervals() {
	kinds := []struct {
		name     string
		planner  string
		samples  int
		distance float64
		step     float64
	}{
		{"20 stops", "info-gain", 20, 0, 150},
		{"200 stops", "info-gain", 200, 0, 150},
		{"20 close stops", "info-gain", 20, 0, 45},
		{"200 close stops", "info-gain", 200, 0, 45},
		{"2 km", "info-gain", 0, 2000, 150},
		{"2 km lawnmower", "lawnmower", 0, 2000, 150},
		{"200 m", "info-gain", 0, 200, 150},
	}
	header("scene", "survey", "cells held", "interval score", "best constant width", "totals held", "RMSE")
	for _, s := range scenes() {
		for _, kind := range kinds {
			mission := survey.DefaultMission()
			mission.Planner, mission.Samples, mission.Distance, mission.Step = kind.planner, kind.samples, kind.distance, kind.step
			var misses []float64
			var held, score, totals, rmse float64
			tracks := *draws / 2
			for track := range tracks {
				m := s.fly(rand.New(rand.NewPCG(uint64(track), 13)), mission)
				cover := m.Cover(s.scorer.Cells)
				rmse += s.scorer.CoverRMSE(cover) / float64(tracks)
				bias := make([]float64, cover.Width)
				for i, truth := range s.scorer.Cover {
					miss, half := float64(cover.Mean[i]-truth), estimator.Z90*math.Sqrt(float64(cover.Variance[i]))
					bias[i%cover.Width] += miss / float64(len(s.scorer.Cells))
					misses = append(misses, math.Abs(miss))
					score += intervalScore(math.Abs(miss), half)
					if math.Abs(miss) <= half {
						held++
					}
				}
				for class, sd := range m.TotalSD(m.Cells()) {
					if math.Abs(bias[class]) <= estimator.Z90*sd {
						totals += 1 / float64(tracks*cover.Width)
					}
				}
			}
			slices.Sort(misses)
			n, constant := float64(len(misses)), 0.0
			for _, miss := range misses {
				constant += intervalScore(miss, misses[len(misses)*9/10])
			}
			row(s.name, kind.name, percent(held/n), fmt.Sprintf("%.3f", score/n), fmt.Sprintf("%.3f", constant/n), percent(totals), fmt.Sprintf("%.3f", rmse))
		}
	}
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
