package table

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadSpectraAreLeftForTheCallerToReject(t *testing.T) {
	path := filepath.Join(t.TempDir(), "spectra.csv")
	text := "lat,lon,position_sd,420,500\n-14.6,145.4,12,0.1,0.2\n-14.6,145.4,,inf,0.2\n-14.6,145.4,,0.1\n-14.6,145.4,,0.1,0,2\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := ReadSpectra(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Values) != 4 || !math.IsNaN(float64(s.Values[1][0])) || s.Values[2] != nil || s.Values[3] != nil {
		t.Errorf("values are %v", s.Values)
	}
	if s.PositionSD[0] != 12 || !math.IsNaN(s.PositionSD[1]) || s.Lines[3] != 5 {
		t.Errorf("position errors are %v, on lines %v", s.PositionSD, s.Lines)
	}
}

func TestPositions(t *testing.T) {
	got, err := ReadPositions(save(t, "name;Longitude;Latitude\nA;145,4;-14,6\n\nB;145,5;-14,7\n"))
	if err != nil || len(got) != 2 || got[1].Lat != -14.7 || got[1].Lon != 145.5 {
		t.Errorf("read %v, %v", got, err)
	}
	for text, want := range map[string]string{
		"":                                  "the file is empty",
		"lat,lon\n":                         "no rows",
		"-14.6,145.4\n":                     "no header with lat and lon",
		"lat,lon\n-14.6,145.4\n-14.6\n":     "line 3: has 1 cells for 2 columns",
		"lat,lon\n-14.6,145.4\n-14,6,145\n": "line 3: has 3 cells for 2 columns",
		"lat,lon\n-14.6,\n":                 "line 2",
		"lat,lon\n145.4,-14.6\n":            "swapped",
	} {
		if got, err := ReadPositions(save(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %q", text, got, err, want)
		}
	}
}
