// Two whole fits take half a minute where arm64 is emulated.

//go:build amd64

package train

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"

	"reefnode/internal/need"
)

// readLibrary reads a table of three classes, then wavelengths.
func readLibrary(tb testing.TB, name string) (spectra, cover [][]float32) {
	tb.Helper()
	f, err := os.Open(need.Data(tb, name, "library.csv"))
	if err != nil {
		tb.Fatal(err)
	}
	defer f.Close()
	records, err := csv.NewReader(f).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float32, len(record))
		for i, text := range record {
			v, err := strconv.ParseFloat(text, 32)
			if err != nil {
				tb.Fatal(err)
			}
			row[i] = float32(v)
		}
		spectra, cover = append(spectra, row[3:]), append(cover, row[:3])
	}
	return spectra, cover
}

// The limits are the errors of scikit-learn's MLPRegressor, at the better of its
// defaults and two layers of 64 with early stopping, on the same five features.
func TestRealLibraries(t *testing.T) {
	for name, limit := range map[string]float64{"lizard-replay": 0.0508, "samson-replay": 0.0313} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			allSpectra, allCover := readLibrary(t, name)
			var spectra, cover [][]float32
			var unseen, truth []float32
			for i := range allSpectra {
				if i%5 == 0 {
					unseen, truth = append(unseen, allSpectra[i]...), append(truth, allCover[i]...)
				} else {
					spectra, cover = append(spectra, allSpectra[i]), append(cover, allCover[i])
				}
			}
			s := fit(t, spectra, cover, 5, maxChecks)
			got := rmse(apply(t, unseen, s.Encoder, s.Unmixer), truth)
			if got > limit {
				t.Errorf("the cover error is %.4f, above %.4f", got, limit)
			}
			if got < slices.Min(s.CoverRMSE)/2 || got > slices.Max(s.CoverRMSE)*2 {
				t.Errorf("the cover error is %.4f, but was reported as %.4f", got, s.CoverRMSE)
			}
		})
	}
}
