package raster

import (
	"fmt"
	"image"
	"testing"
)

func TestASweepGivesWhatOneWindowDoes(t *testing.T) {
	t.Parallel()
	source := reef
	source.Width, source.Height = 60, 1100 // five rows of tiles
	f := open(t, saveLayers(t, source, Layer{"a", noise(1, source.Cells(), 0.05)}, Layer{"b", noise(2, source.Cells(), 0)}))
	whole := f.Select([]int{0, 1}) // a selection is not swept
	f.limit = 2 * 60 * 400
	s := scanner{file: f, bands: 2, limit: f.limit, under: f.bounds().Intersect}
	if steps, _ := s.steps(f.bounds(), f.bounds()); len(steps) < 20 || steps[0].cells.Min != image.Pt(0, 0) {
		t.Fatalf("it is read in %d steps", len(steps))
	}
	for _, c := range []struct{ shear, cell float64 }{{0, 7}, {0, 33}, {0, 410}, {3, 21}} {
		f.Transform[4], whole.Transform[4] = c.shear, c.shear
		g := source
		g.North, g.Cell, g.Width, g.Height = g.North+900, c.cell, int(700/c.cell), int(13000/c.cell)
		mean, lo, hi := resampleAll(t, f, g)
		wantMean, wantLo, wantHi := resampleAll(t, whole, g)
		for i, pair := range [][2][]float32{{mean[0], wantMean[0]}, {mean[1], wantMean[1]}, {lo, wantLo}, {hi, wantHi}} {
			near(t, fmt.Sprint(c, i), pair[0], pair[1], 0)
		}
	}
}
