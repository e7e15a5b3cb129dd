package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/sim/swim"
	"reefnode/site/geo"
)

// dives is how many entries of each scene are swum from.
const dives = 5

// swims dives from random entries of a scene for 50 minutes, with the default settings.
func (s *scene) swims(name string, d swim.Diver) (all []*swim.Result) {
	site, m := s.World.Site, survey.DefaultSwim()
	berths := slices.DeleteFunc(must(planner.Water(site, planner.Vehicle{}, nil)), func(b planner.Berth) bool { return site.Depth[b.Station] > 12 })
	rng := rand.New(rand.NewPCG(*firstSeed, 8))
	for i := range dives {
		m.Time, m.Planner, m.Entry, d.Seed = 50*time.Minute, name, site.Grid.Unproject(berths[rng.IntN(len(berths))].At), uint64(i)
		all = append(all, must(swim.Run(s.World, m, d)))
	}
	return all
}

// divers measures the map that a simulated diver makes by eye, and the time left at the exit.
func divers() {
	all := []*scene{lizard(), generated(*firstSeed, 40), generated(*firstSeed+1, 40), generated(*firstSeed+2, 40)}
	stated := swim.Diver{Speed: 0.25, Stay: time.Minute, Receiver: true, Noise: 2}
	header("scene", "no labels", "default planner", "lawnmower", "random-uniform")
	for _, s := range all {
		cells := []any{s.name}
		for i, name := range []string{"default", "lawnmower", "random-uniform"} {
			var errors, labels []float64
			for j, r := range s.swims(name, stated) {
				if i+j == 0 {
					cells = append(cells, fmt.Sprintf("%.3f", s.scorer.CoverRMSE(r.Worker.Map.Fresh().Cover(s.scorer.Cells))))
				}
				r.Worker.Map.Refit()
				errors, labels = append(errors, s.scorer.CoverRMSE(r.Worker.Map.Cover(s.scorer.Cells))), append(labels, float64(r.Memory.Labels))
			}
			cells = append(cells, fmt.Sprintf("%.3f (%.0f labels)", stat.Mean(errors, nil), stat.Mean(labels, nil)))
		}
		row(cells...)
	}
	header("the diver", "dives", "late", "least time left", "median time left")
	for _, c := range []struct {
		name string
		swim.Diver
	}{
		{"as stated, with a receiver", stated},
		{"as stated, by word", swim.Diver{Speed: 0.25, Stay: time.Minute}},
		{"a third slower, with a receiver", swim.Diver{Speed: 0.167, Stay: time.Minute, Receiver: true, Noise: 2}},
		{"a fifth slower and 3 min a station, by word", swim.Diver{Speed: 0.2, Stay: 3 * time.Minute}},
		{"in an unstated current of 0.05 m/s", swim.Diver{Speed: 0.25, Stay: time.Minute, Receiver: true, Noise: 2, Current: geo.XY{X: 0.05}}},
		{"in an unstated current of 0.1 m/s", swim.Diver{Speed: 0.25, Stay: time.Minute, Receiver: true, Noise: 2, Current: geo.XY{X: 0.1}}},
	} {
		var left []time.Duration
		for _, s := range all {
			for _, r := range s.swims("default", c.Diver) {
				left = append(left, 50*time.Minute-r.Took)
			}
		}
		slices.Sort(left)
		late, _ := slices.BinarySearch(left, 0)
		row(c.name, len(left), late, left[0], left[len(left)/2])
	}
}
