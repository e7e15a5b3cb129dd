package sim

import (
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/internal/vec"
	"reefnode/report"
)

// Scorer compares maps with the truth, on the mapped cells that have one.
type Scorer struct {
	truth *Truth
	// Cells are the cells scored, and Cover their true shares, one after another.
	Cells []int
	Cover []float32
	// spectra, if kept, holds each cell's on the scale of one model; nil if unknown.
	spectra [][]float32
}

// NewScorer scores every cell, or if there are over limit, that many spread evenly.
func NewScorer(t *Truth, limit int) *Scorer {
	s := &Scorer{truth: t}
	for _, cell := range estimator.Thin(t.site.MappedCells(), limit) {
		if cover := t.CellCover(cell); cover != nil {
			s.Cells, s.Cover = append(s.Cells, cell), append(s.Cover, cover...)
		}
	}
	return s
}

// CoverRMSE is the root mean square error of the shares, over cells and classes.
func (s *Scorer) CoverRMSE(cover estimator.Moments) float64 {
	sum := 0.0
	for i, truth := range s.Cover {
		miss := float64(cover.Mean[i] - truth)
		sum += miss * miss
	}
	return math.Sqrt(sum / float64(max(1, len(s.Cover))))
}

// Pick returns a scorer of some of the cells, given by their places in Cells.
func (s *Scorer) Pick(places []int) *Scorer {
	part, classes := &Scorer{truth: s.truth}, len(s.truth.site.Classes)
	for _, i := range places {
		part.Cells, part.Cover = append(part.Cells, s.Cells[i]), append(part.Cover, s.Cover[i*classes:(i+1)*classes]...)
		if s.spectra != nil {
			part.spectra = append(part.spectra, s.spectra[i])
		}
	}
	return part
}

// For returns a scorer that keeps the true spectra at hand. It suits only maps
// of the same model as m.
func (s *Scorer) For(m *estimator.Map) *Scorer {
	kept := *s
	kept.spectra = make([][]float32, len(s.Cells))
	for i := range s.Cells {
		kept.spectra[i] = s.spectrum(m, i)
	}
	return &kept
}

func (s *Scorer) spectrum(m *estimator.Map, i int) []float32 {
	if s.spectra != nil {
		return s.spectra[i]
	}
	spectrum := s.truth.CellSpectrum(s.Cells[i])
	if spectrum != nil {
		m.Comparable(spectrum)
	}
	return spectrum
}

// Score measures a map in full.
func (s *Scorer) Score(m *estimator.Map) *report.Score {
	score, _ := s.Measure(m)
	return score
}

// Measure is Score, with the mean entropy of the scored cells too.
func (s *Scorer) Measure(m *estimator.Map) (score *report.Score, entropy float64) {
	cover := m.Cover(s.Cells)
	score = &report.Score{CoverRMSE: s.CoverRMSE(cover), TrueShares: make([]float64, cover.Width)}
	score.SpectralRMSE, entropy = s.spectral(m)
	score.MacroF1 = s.MacroF1(cover)
	cells := float64(len(s.Cells))
	for i, v := range s.Cover {
		truth, guess := float64(v), float64(cover.Mean[i])
		score.TrueShares[i%cover.Width] += truth / cells
		if truth > 0 {
			score.CoverKLD += truth * math.Log(truth/max(guess, 1e-6)) / cells
		}
		if math.Abs(truth-guess) <= estimator.Z90*math.Sqrt(float64(cover.Variance[i])) {
			score.Coverage += 1 / float64(len(s.Cover))
		}
	}
	return score, entropy
}

func (s *Scorer) spectral(m *estimator.Map) (rmse, entropy float64) {
	sum, count, place := 0.0, 0, 0
	for cells := range slices.Chunk(s.Cells, 1<<16) {
		features := m.Features(cells)
		var guesses []float32
		if m.HasSpectra() {
			guesses = m.MeanSpectra(features.Mean)
		}
		for i := range cells {
			entropy += report.Entropy(features.Variance[i*features.Width : (i+1)*features.Width])
			if guesses == nil {
				continue
			}
			if truth := s.spectrum(m, place+i); truth != nil {
				miss := guesses[i*len(truth) : (i+1)*len(truth)]
				vec.Axpy(-1, truth, miss)
				sum, count = sum+float64(vec.Dot(miss, miss)), count+len(miss)
			}
		}
		place += len(cells)
	}
	return math.Sqrt(sum / float64(max(1, count))), entropy / float64(max(1, place))
}
