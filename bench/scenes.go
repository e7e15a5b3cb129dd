package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"reefnode/estimator"
	"reefnode/prepare"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/sim/reef"
	"reefnode/site/geo"
)

// scene is a prepared site with its truth.
type scene struct {
	name, library string
	sim.Scene
	*sim.World
	scorer *sim.Scorer
}

func load(name, library string, s sim.Scene) *scene {
	world := must(sim.NewWorld(s, 1))
	return &scene{name, library, s, world, sim.NewScorer(world.Truth, math.MaxInt)}
}

// replay prepares one of the public scenes.
func replay(name string, maxDepth float64) *scene {
	in := func(file string) string { return filepath.Join(*dataDir, name+"-replay", file) }
	o := prepare.Defaults()
	o.Priors, o.Depth, o.Library, o.MaxDepth = []string{in("prior.tif")}, in("depth.tif"), in("library.csv"), maxDepth
	if _, err := os.Stat(in("boundary.geojson")); err == nil {
		o.Boundary = in("boundary.geojson")
	}
	o.Out = filepath.Join(scratch, name+".site")
	_, _, err := prepare.Run(context.Background(), o)
	check(err)
	s := sim.DefaultScene()
	s.Site, s.TruthCover, s.TruthSpectra = o.Out, in("cover.tif"), in("spectra.tif")
	s.Start = must(geo.ParseLatLon(strings.TrimSpace(string(must(os.ReadFile(in("start.txt")))))))
	return load(name, o.Library, s)
}

func lizard() *scene { return replay("lizard", 12) }

func generated(seed uint64, side int) *scene {
	name := fmt.Sprintf("generated %d", seed)
	return load(name, filepath.Join(scratch, name, reef.LibraryFile), must(demo.Generate(context.Background(), filepath.Join(scratch, name), seed, side)))
}

// scenes returns both replay scenes and three generated ones. The model's
// design was chosen on seeds 1 to 3, so the default is others.
func scenes() []*scene {
	return []*scene{lizard(), replay("samson", 0), generated(*firstSeed, 50), generated(*firstSeed+1, 70), generated(*firstSeed+2, 90)}
}

// sample is what the simulated spectrometer reads at a place.
type sample struct {
	at       geo.XY
	spectrum []float32
}

// draw samples a random point in each of count random cells.
func (s *scene) draw(rng *rand.Rand, count int) []sample {
	var samples []sample
	g := s.World.Site.Grid
	for _, i := range rng.Perm(len(s.scorer.Cells)) {
		at := g.Centre(s.scorer.Cells[i])
		at.X, at.Y = at.X+0.99*g.Cell*(rng.Float64()-0.5), at.Y+0.99*g.Cell*(rng.Float64()-0.5)
		if spectrum := s.Sense(at, rng); spectrum != nil {
			if samples = append(samples, sample{at, spectrum}); len(samples) == count {
				break
			}
		}
	}
	return samples
}

// mapOf fits a model to samples, as the map command does.
func (s *scene) mapOf(model string, samples []sample, pretrained estimator.Tuning) (*estimator.Map, estimator.Tuning) {
	m := must(estimator.New(s.World.Site, model))
	m.Pretrain(pretrained)
	for _, x := range samples {
		_ = m.AddSpectrum(x.at, 0, x.spectrum) // a rejected sample is part of the result
	}
	return m, m.Refit()
}

func (s *scene) rmse(model string, samples []sample, pretrained estimator.Tuning) float64 {
	m, _ := s.mapOf(model, samples, pretrained)
	return s.scorer.CoverRMSE(m.Cover(s.scorer.Cells))
}
