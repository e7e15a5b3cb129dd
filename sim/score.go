package sim

import (
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/report"
)

// Scorer compares maps with the truth, on the mapped cells that have one.
type Scorer struct {
	truth *Truth
	// Cells are the cells scored, and Cover their true shares, one after another.
	Cells []int
	Cover []float32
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

// Score measures a map in full.
func (s *Scorer) Score(m *estimator.Map) *report.Score {
	cover := m.Cover(s.Cells)
	score := &report.Score{CoverRMSE: s.CoverRMSE(cover), SpectralRMSE: s.spectralRMSE(m), TrueShares: make([]float64, cover.Width)}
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
	return score
}

func (s *Scorer) spectralRMSE(m *estimator.Map) float64 {
	sum, count := 0.0, 0
	for cells := range slices.Chunk(s.Cells, 1<<16) {
		guesses := m.MeanSpectra(m.Features(cells).Mean)
		for i, cell := range cells {
			truth := s.truth.CellSpectrum(cell)
			if truth == nil {
				continue
			}
			m.Comparable(truth)
			for b, v := range truth {
				miss := float64(guesses[i*len(truth)+b] - v)
				sum, count = sum+miss*miss, count+1
			}
		}
	}
	return math.Sqrt(sum / float64(max(1, count)))
}
