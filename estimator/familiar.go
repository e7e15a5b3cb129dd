package estimator

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

// Familiarity compares the sampled cells' spectra with the library's, to catch
// a wrong scale, calibration or kind of reef.
type Familiarity struct {
	Cells int
	// Unlike is the share of cells that are unlike any spectrum in the library.
	Unlike float64
	// Brighter is the share that are brighter than its mean spectrum, or NaN
	// if the models drop brightness.
	Brighter float64
}

// Familiarity reads every summary.
func (m *Map) Familiarity() Familiarity {
	// A peer's cell may have no features yet.
	rows := slices.DeleteFunc(everyIndex(len(m.Summaries().Cells)), func(i int) bool { return math.IsNaN(m.spectra.row(i)[2]) })
	f := Familiarity{Cells: len(rows)}
	if f.Cells == 0 || m.site.Spectral.StandInScale {
		return Familiarity{} // nothing to compare, or nothing to compare with
	}
	features := make([]float32, m.codec.Encoder.Out)
	mean := m.MeanSpectra(features)
	var spectrum []float32
	for _, row := range rows {
		m.spectra.observation(row, 0, features)
		if likenessTrust(features) < 0.5 {
			f.Unlike += 1 / float64(f.Cells)
		}
		if spectrum = m.codec.Decoder.Run(spectrum, features); vec.Dot(spectrum, mean) > vec.Dot(mean, mean) {
			f.Brighter += 1 / float64(f.Cells)
		}
	}
	if m.codec.Shape != nil {
		f.Brighter = math.NaN()
	}
	return f
}
