package report

import (
	"math"
	"slices"

	"reefnode/estimator"
)

// Learnt is the map as it stood partway through its samples. It needs no truth.
type Learnt struct {
	Cells int `json:"sampled_cells"`
	// CoverSD is the root mean variance of cover, over cells and classes.
	CoverSD float64   `json:"cover_sd"`
	Shares  []float64 `json:"shares"` // of the mapped area, by class
}

// fewestCells is the least that a point of the curve is made from.
const fewestCells = 4

// learning remakes the map from the cells that were sampled first, with the
// finished map's hyperparameters, and judges it at a spread of cells.
func learning(m *estimator.Map) (curve []Learnt, err error) {
	probes := estimator.Thin(m.Cells(), 500)
	for _, share := range []float64{1. / 32, 1. / 16, 1. / 8, 1. / 4, 1. / 2, 3. / 4, 1} {
		ledgers, cells := m.Ledgers(), 0
		for i, l := range ledgers {
			if n := int(share * float64(len(l.Cells))); len(l.Cells) > 0 {
				ledgers[i].Cells, ledgers[i].Sums, cells = l.Cells[:n], l.Sums[:n*(len(l.Sums)/len(l.Cells))], cells+n
			}
		}
		if cells < fewestCells || slices.ContainsFunc(curve, func(p Learnt) bool { return p.Cells == cells }) {
			continue
		}
		early := m
		if share < 1 {
			early = m.Fresh()
			if err := early.MergeAll(ledgers); err != nil {
				return nil, err
			}
			early.Adopt(m.Tuning())
		}
		cover := early.Cover(probes)
		p := Learnt{Cells: cells, Shares: make([]float64, len(m.Site().Classes))}
		for i, mean := range cover.Mean {
			p.Shares[i%cover.Width] += float64(mean) / float64(len(probes))
			p.CoverSD += float64(cover.Variance[i]) / float64(len(cover.Variance))
		}
		p.CoverSD = math.Sqrt(p.CoverSD)
		curve = append(curve, p)
	}
	return curve, nil
}
