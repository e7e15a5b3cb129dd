package report

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/models/photo"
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

func TestFormat2Opens(t *testing.T) {
	f, err := survey.Open("../testdata/format-2.db")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	kinds := map[string]bool{}
	err = f.Replay(0, func(r survey.Record) error { kinds[fmt.Sprintf("%T", r.Body)] = true; return nil })
	if m := f.Mission; err != nil || f.Len() != 516 || len(kinds) != 14 || m.FixEvery != time.Minute || m.Tide.At(time.Hour) != 0.5 || m.LeverArm[0] != 0.3 {
		t.Fatalf("%d records, of kinds %v, for %+v: %v", f.Len(), kinds, m, err)
	}
	dir := t.TempDir()
	r, err := FromSurveys(f)
	if err == nil {
		err = r.Write(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Summary; got.Samples != 40 || got.Photos != 2 || got.EndReason != "distance budget spent" || math.Abs(got.Totals[0].Share-0.221) > 0.05 {
		t.Errorf("the summary is %+v", got)
	}
	// The first reading is where it was believed to be, and its sample 2.2 m south.
	for name, wants := range map[string][]string{
		"counts.csv":   {"\n9.90,seabed,-13.56847399,153.92607269,0.10,6.15,0.0,0,0.2602 0.26134 "},
		"samples.csv":  {"\n-13.56849398"},
		"summary.json": {`"no progress toward the target": 1`, `"autopilot: garbage bytes": 10`},
		"report.html":  {"no progress toward the target<td>marked, planning anew", "fix<td>1.9 m out after 68 m", "recovering (returning)", "garbage bytes<td>10"},
	} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		for _, want := range wants {
			if !bytes.Contains(content, []byte(want)) {
				t.Errorf("%s lacks %q: %v", name, want, err)
			}
		}
	}
}

// This also holds the built-in encoder to the features that its name stands for.
func TestFormat2sKeptPhotoGivesItsRecordedCover(t *testing.T) {
	f, err := survey.Open("../testdata/format-2.db")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	r, err := FromSurveys(f)
	if err != nil {
		t.Fatal(err)
	}
	model, err := photo.OfSite(r.Map.Site())
	if err != nil {
		t.Fatal(err)
	}
	var misses []float64
	err = f.Replay(0, func(record survey.Record) error {
		s, ok := record.Body.(*survey.Sample)
		if !ok || s.Photo == nil || s.Photo.Number != 2 {
			return nil
		}
		file, err := r.Albums[f].Read(s.Photo)
		if err != nil {
			return err
		}
		cover, err := model.Examine(file, photo.DefaultGates())
		for class, share := range cover {
			misses = append(misses, math.Abs(float64(share-s.Photo.Cover[class])))
		}
		return err
	})
	if err != nil || len(misses) != 3 || slices.Max(misses) > 0.005 {
		t.Errorf("it is out by %v: %v", misses, err)
	}
}
