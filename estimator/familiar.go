package estimator

import (
	"math"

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
	f := Familiarity{Cells: len(m.Summaries().Cells)}
	if f.Cells == 0 || m.site.Spectral.StandInScale {
		return Familiarity{} // nothing to compare, or nothing to compare with
	}
	features := make([]float32, m.codec.Encoder.Out)
	mean := m.MeanSpectra(features)
	var spectrum []float32
	for row := range f.Cells {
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
