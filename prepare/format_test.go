package prepare

import (
	"math"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/models/photo"
	"reefnode/site"
)

func TestSiteFormat2Opens(t *testing.T) {
	s, _, err := site.Open("../testdata/format-2.site")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.Classes, []string{"sand", "coral", "algae"}) || s.Grid.Cells() != 144 || s.Chart == nil ||
		len(s.Spectral.Wavelengths) != 53 || s.Spectral.Method != "imported + mlp" || len(s.Spectral.Guess) != 3 || len(s.Image.CoverRMSE) != 3 {
		t.Errorf("the site is %+v", s)
	}
	if _, err := photo.Load(s.Image.Model); err != nil {
		t.Error(err)
	}
	for _, model := range estimator.Models {
		m := must(estimator.New(s, model))
		cell := m.Cells()[:1]
		for range 20 {
			must(0, m.AddSpectrum(s.Grid.Centre(cell[0]), 0, s.Spectral.Endmembers[0]))
		}
		if sand := m.Cover(cell).Mean[0]; !(sand > 0.7) || !math.IsNaN(m.Familiarity().Brighter) {
			t.Errorf("%s: pure sand is mapped as %g, with %+v", model, sand, m.Familiarity())
		}
	}
}
