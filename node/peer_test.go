package node_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/estimator/gp"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/sim"
)

// Every number is at one end or the other of what the link can carry.
func TestAPeersWildestNumbersLeaveAMapAndAPlan(t *testing.T) {
	t.Parallel()
	s := scene(t, 4)
	site := must(sim.NewWorld(s, 1)).Site
	for seed := range uint64(8) {
		rng, w := rand.New(rand.NewPCG(seed, 8)), must(node.NewWorker(site, within(500)))
		either := func(a, b float64) float64 { return []float64{a, b}[rng.IntN(2)] }
		cells, heard := w.Map.Cells(), &survey.Heard{Origin: 9, Revision: 1}
		for range 60 {
			one := estimator.Summary{Kind: estimator.Kind(rng.IntN(5)), Cell: cells[rng.IntN(40)], Samples: either(1, 31000), East: either(-0.5, 0.57)}
			one.Weight = one.Samples * either(1, 2e-5)
			for range map[estimator.Kind]int{estimator.OfFeatures: site.Spectral.Features}[one.Kind] {
				one.Values = append(one.Values, either(-9, 9))
			}
			for j := 0; j < len(site.Classes) && one.Kind < estimator.OfVisits; j++ {
				one.Values = append(one.Values, either(0, 1))
			}
			heard.Summaries = append(heard.Summaries, one)
		}
		w.Do(loop.Learn{Body: heard})
		tuning := w.Map.Refit()
		for name, fit := range tuning.Channels {
			if fit.Additive != nil {
				wild := func() float64 { return either(0x1p-16, 0x1p16) }
				k := gp.Additive{Offset: wild(), Linear: wild(), Look: wild(), LookLength: wild(), Place: wild(), PlaceLength: wild(), Noise: wild()}
				for range fit.Additive.Relevance {
					k.Relevance = append(k.Relevance, wild())
				}
				tuning.Channels[name] = estimator.Fit{Additive: &k, GuessWeight: 2, Doubt: map[int]float32{cells[0]: float32(wild()), 0: 1}}
			}
		}
		for _, job := range []loop.Job{loop.Share{}, loop.Follow{Tuning: tuning}} {
			w.Do(job)
			cover := w.Map.Cover(cells)
			if slices.ContainsFunc(slices.Concat(cover.Mean, cover.Variance), func(v float32) bool { return !(v >= 0 && v <= 1.001) }) {
				t.Errorf("seed %d: after a %T the map is not of shares", seed, job)
			}
			request := planner.Request{From: site.Grid.Project(s.Start), Left: planner.Cost{Metres: 500, Seconds: math.Inf(1)}}
			if p := w.Do(loop.Plan{Start: s.Start, Request: request}).(loop.Planned); p.Err != nil || math.IsNaN(p.Uncertainty) {
				t.Errorf("seed %d: after a %T the plan has %v, and an uncertainty of %g", seed, job, p.Err, p.Uncertainty)
			}
		}
	}
}
