package table

import (
	"math"
	"os"
	"path/filepath"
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
