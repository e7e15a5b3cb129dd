package report

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

func TestFormat1Opens(t *testing.T) {
	s, siteFile, err := site.Open("../testdata/format-1.site")
	if err != nil {
		t.Fatal(err)
	}
	want := geo.Grid{EPSG: 32756, West: 600000, North: 8500000, Cell: 30, Width: 12, Height: 12}
	if s.Grid != want || s.Chart.Grid != want.Subdivide(3) || len(s.MappedCells()) != 142 || len(s.Prior) != 4 ||
		!slices.Equal(s.Classes, []string{"coral", "algae", "sand"}) || len(s.Spectral.Wavelengths) != 53 || len(s.Spectral.Guess) != 3 {
		t.Errorf("the site is %+v", s)
	}
	for _, model := range estimator.Models {
		if _, err := estimator.New(s, model); err != nil {
			t.Error(err)
		}
	}

	f, err := survey.Open("../testdata/format-1.db")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if embedded, err := f.Site(); err != nil || !bytes.Equal(embedded, siteFile) || f.Mission.Distance != 250 {
		t.Errorf("the survey has another site, or the mission %+v: %v", f.Mission, err)
	}
	kinds := map[string]int{}
	var first *survey.Sample
	err = f.Replay(0, func(r survey.Record) error {
		kinds[fmt.Sprintf("%T", r.Body)]++
		if sample, ok := r.Body.(*survey.Sample); ok && first == nil {
			first = sample
		}
		return nil
	})
	if err != nil || f.Len() != 357 || len(kinds) != 8 {
		t.Fatalf("%d records, of kinds %v: %v", f.Len(), kinds, err)
	}
	if first.At != (geo.LatLon{Lat: -13.5685033, Lon: 153.9260925}) || first.Spectrum[1] != 0.26134 {
		t.Errorf("the first sample is %+v", first)
	}

	r, err := FromSurveys(f)
	if err == nil {
		err = r.Write(t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	// A later release may map better, but not very differently.
	got := r.Summary
	if got.Samples != 63 || !slices.Equal(slices.Collect(maps.Values(got.Rejected)), []int{13}) || got.EndReason != "distance budget spent" ||
		math.Abs(got.Distance-241) > 0.1 || math.Abs(got.Totals[0].Share-0.293) > 0.05 {
		t.Errorf("the summary is %+v", got)
	}
}
