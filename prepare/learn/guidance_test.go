package learn

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"reefnode/models/train/patches"
	"reefnode/site/geo"
)

// Here the paper's premise holds: the habitats are far larger than a patch, and
// show faintly beside clutter that changes from one patch to the next.
func TestLocationHelpsWhereHabitatsOutlastClutter(t *testing.T) {
	d, dir, rng := PaperDesign(), t.TempDir(), rand.New(rand.NewPCG(3, 3))
	for i := range 6 {
		d.Site.Priors = append(d.Site.Priors, writeRaster(t, filepath.Join(dir, fmt.Sprint(i, ".tif")), 4, func(p geo.XY) float64 {
			if i == 0 && deep(p) {
				return rng.NormFloat64() + 1.5
			}
			return rng.NormFloat64()
		}))
	}
	text := "lat,lon,label\n"
	for range 100 {
		p := area.Centre(rng.IntN(area.Cells()))
		text += fmt.Sprintf("%.7f,%.7f,deep %v\n", area.Unproject(p).Lat, area.Unproject(p).Lon, deep(p))
	}
	d.Out, d.Labels = dir, filepath.Join(dir, "labels.csv")
	if err := os.WriteFile(d.Labels, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Shape.Side, d.Shape.Size, d.Training.Width, d.Training.Features, d.Training.Batch, d.Training.Steps = 8, 4, 8, 2, 32, 200
	d.Learners, d.Classifiers, d.Radii, d.Offsets, d.FusedOnly = []string{patches.SimCLR, patches.GeoCLR}, []string{"svm"}, []float64{8}, []float64{0}, true
	d.Seeds = 8
	f, err := RunGrid(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	if len(f.Claims) != 2 || min(f.Claims[0].Gain.Mean, f.Claims[1].Gain.Mean) < 0.03 {
		t.Errorf("claims: %+v", f.Claims)
	}
}
