package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/models/classify"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// photoPoints stands in for drawing and classifying a photo: its cover is that
// of so many random points, which errs about as the built-in encoder does.
const photoPoints = 50

// points returns each class's share of some random points on a seabed.
func points(cover []float32, count int, rng *rand.Rand) []float32 {
	seen := make([]float32, len(cover))
	for range count {
		class := 0
		for luck := rng.Float32() - cover[0]; luck > 0 && class < len(cover)-1; luck -= cover[class] {
			class++
		}
		seen[class]++
	}
	for class := range seen {
		seen[class] /= float32(count)
	}
	return seen
}

// seeing returns an empty map of the scene for a camera alone, with no library.
func (s *scene) seeing() *estimator.Map {
	bare := *s.World.Site
	bare.Spectral, bare.Image = nil, &site.Image{CoverRMSE: slices.Repeat([]float64{0.06}, len(bare.Classes))}
	return must(estimator.New(&bare, "default"))
}

// photographed returns the mean macro F1 after round trips from some starts.
func (s *scene) photographed(empty *estimator.Map, planner string, metres float64, count int) (f1 float64) {
	g := s.World.Site.Grid
	for i, start := range s.launches(count) {
		mission, m, rng := survey.DefaultMission(), empty.Fresh(), rand.New(rand.NewPCG(uint64(i), 19))
		mission.Planner, mission.Distance, mission.Seed = planner, metres, uint64(i)
		must(sim.Follow(context.Background(), node.NewWorkerOn(m, mission), g.Unproject(start), 2, func(at geo.XY) bool {
			cover := s.Truth.CoverAt(at)
			return cover != nil && m.AddPhoto(at, 0, points(cover, photoPoints, rng)) == nil
		}))
		m.Refit()
		f1 += s.scorer.MacroF1(m.Cover(s.scorer.Cells)) / float64(count)
	}
	return f1
}

// launches spreads starts over the clear water that the scene's own start reaches
// in a straight line.
func (s *scene) launches(count int) (starts []geo.XY) {
	c, own := s.World.Site.Chart, s.World.Site.Grid.Project(s.Start)
	cells := slices.DeleteFunc(slices.Clone(s.scorer.Cells), func(cell int) bool { return !c.Clear(own, s.World.Site.Grid.Centre(cell), c.Margin) })
	for _, cell := range estimator.Thin(cells, count) {
		starts = append(starts, s.World.Site.Grid.Centre(cell))
	}
	return starts
}

// classed returns the scene with one class at each place, the greatest, as its truth.
func (s *scene) classed() *scene {
	fine, sc := s.World.Site.Grid.Subdivide(3), s.Scene
	ids := make([]float32, fine.Cells())
	for cell := range ids {
		if cover := s.Truth.CoverAt(fine.Centre(cell)); cover != nil {
			ids[cell] = float32(1 + classify.Greatest(cover))
		}
	}
	sc.TruthCover, sc.TruthSpectra = filepath.Join(scratch, "ids.tif"), ""
	check(whole.File(sc.TruthCover, func(w io.Writer) error { return raster.WriteGeoTIFF(w, fine, []raster.Layer{{Values: ids}}) }))
	return load(s.name+", as classes", s.library, sc)
}

// camera gives the default planner half of a lawnmower's distance.
func camera() {
	header("scene", "lawnmower at 2 km", "lawnmower at 4 km", "default at 2 km", "default at 4 km")
	for _, mixed := range []*scene{lizard(), generated(*firstSeed+1, 70), generated(*firstSeed+2, 90)} {
		for _, s := range []*scene{mixed, mixed.classed()} {
			empty, cells := s.seeing(), []any{s.name}
			for _, planner := range []string{"lawnmower", "default"} {
				for _, metres := range []float64{2000, 4000} {
					cells = append(cells, fmt.Sprintf("%.3f", s.photographed(empty, planner, metres, min(*starts, 8))))
				}
			}
			row(cells...)
		}
	}
}
