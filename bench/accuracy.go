package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"reefnode/estimator"
)

// average returns the mean of measure over seeded draws.
func average(draws int, measure func(rng *rand.Rand) float64) float64 {
	sum := 0.0
	for draw := range draws {
		sum += measure(rand.New(rand.NewPCG(uint64(draw), 11)))
	}
	return sum / float64(draws)
}

// efficiency compares the default model with the paper's, given more samples.
// The paper's gets the better of two starts: pre-trained on 300 other cells of
// the truth, as in the paper, or fitted to its own samples alone.
func efficiency() {
	header("scene", "default 10", "paper 40", "unscaled 40", "default 50", "paper 150", "unscaled 150", "default 200", "paper 400", "unscaled 400")
	// Samson's library was taken from the scene, which flatters the guess.
	blind := replay("samson", 0)
	blind.name, blind.World.Site.Spectral.Guess = "samson, no guess", nil
	for _, s := range append(scenes(), blind) {
		training := s.draw(rand.New(rand.NewPCG(0, 12)), 300)
		_, pretrained := s.mapOf("paper", training, estimator.Tuning{})
		rival := newUnscaled(s, training)
		mean := func(model string, samples int, t estimator.Tuning) float64 {
			return average(*draws, func(rng *rand.Rand) float64 { return s.rmse(model, s.draw(rng, samples), t) })
		}
		cells := []any{s.name}
		for _, n := range [][2]int{{10, 40}, {50, 150}, {200, 400}} {
			for _, rmse := range []float64{
				mean("default", n[0], estimator.Tuning{}),
				min(mean("paper", n[1], pretrained), mean("paper", n[1], estimator.Tuning{})),
				average(*draws, func(rng *rand.Rand) float64 { return rival.rmse(s.draw(rng, n[1])) }),
			} {
				cells = append(cells, fmt.Sprintf("%.3f", rmse))
			}
		}
		row(cells...)
	}
}

// robustness spoils one sample in twenty, and reports the error beside that of
// the same samples unspoilt.
func robustness() {
	spoilers := []func(s *scene, rng *rand.Rand, spectrum []float32){
		func(*scene, *rand.Rand, []float32) {},
		func(s *scene, rng *rand.Rand, spectrum []float32) { // glint adds white light
			glint := s.World.Site.Spectral.Peak * float32(0.2+0.8*rng.Float64())
			for b := range spectrum {
				spectrum[b] += glint
			}
		},
		func(s *scene, rng *rand.Rand, spectrum []float32) { // a fish is any bright colour
			hue, width := rng.Float64(), 0.1+0.3*rng.Float64()
			for b := range spectrum {
				d := (float64(b)/float64(len(spectrum)) - hue) / width
				spectrum[b] = s.World.Site.Spectral.Peak * float32(0.05+0.7*math.Exp(-d*d))
			}
		},
		func(s *scene, rng *rand.Rand, spectrum []float32) { // the seabed of somewhere else
			copy(spectrum, s.draw(rng, 1)[0].spectrum)
		},
	}
	header("scene", "clean", "5% glints", "5% fish", "5% misplaced")
	for _, s := range scenes() {
		cells := []any{s.name}
		for _, spoil := range spoilers {
			cells = append(cells, fmt.Sprintf("%.3f", average(*draws/2, func(rng *rand.Rand) float64 {
				samples := s.draw(rng, 200)
				for _, x := range samples[:10] {
					spoil(s, rng, x.spectrum)
				}
				return s.rmse("default", samples, estimator.Tuning{})
			})))
		}
		row(cells...)
	}
}
