package patch

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

// Coverage counts the patches in which a layer has data.
type Coverage struct {
	Layer   string `json:"layer"`
	Patches int    `json:"patches"`
}

// Overlap returns those of some cells whose patches are at least half known in
// every layer, and how many are so in each.
func (s *Stack) Overlap(cells []int) (common []int, each []Coverage) {
	for _, l := range s.Layers {
		each = append(each, Coverage{Layer: l.Name()})
	}
	p := s.NewPatch()
	for _, cell := range cells {
		s.Cut(p, cell)
		for i, share := range p.Share {
			if share >= 0.5 {
				each[i].Patches++
			}
		}
		if slices.Min(p.Share) >= 0.5 {
			common = append(common, cell)
		}
	}
	return common, each
}

// measured is how many patches a statistic looks at.
const measured = 20_000

// Standardise sets Mean and SD to those of the known values in some cells' patches.
func (s *Stack) Standardise(cells []int) {
	sums := make([]struct{ n, x, xx float64 }, len(s.channels))
	p, area := s.NewPatch(), len(s.ones)
	for i := 0; i < len(cells); i += 1 + len(cells)/measured {
		s.Cut(p, cells[i])
		for k, v := range p.Values {
			sum, known := &sums[k/area], float64(p.Known[k])
			sum.n, sum.x, sum.xx = sum.n+known, sum.x+known*float64(v), sum.xx+known*float64(v)*float64(v)
		}
	}
	for c, sum := range sums {
		mean := sum.x / max(sum.n, 1)
		s.Mean[c] += s.SD[c] * float32(mean)
		// A constant channel varies only by rounding, which must not be magnified.
		if sd := math.Sqrt(sum.xx/sum.n - mean*mean); sd > 1e-6*math.Abs(mean)+1e-12 {
			s.SD[c] *= float32(sd)
		}
	}
}

// Mixed returns, of the layer that is most even within the patches of some cells,
// the share of its variance that lies within them. Near 1, a patch is as varied as
// the whole site, so it is larger than the habitats. The stack must be standardised.
func (s *Stack) Mixed(cells []int) float64 {
	within, p, area, n := make([]float64, len(s.Layers)), s.NewPatch(), len(s.ones), 0
	for i := 0; i < len(cells); i, n = i+1+len(cells)/measured, n+1 {
		s.Cut(p, cells[i])
		for c, layer := range s.LayerOf {
			values := p.Values[c*area:][:area]
			mean := vec.Dot(values, s.ones) / float32(area)
			within[layer] += float64(vec.Dot(values, values)/float32(area)-mean*mean) / float64(s.Layers[layer].Bands)
		}
	}
	least := math.Inf(1)
	for i, l := range s.Layers {
		if l.Kind != Relative { // all of whose variance lies within patches
			least = min(least, within[i]/float64(n))
		}
	}
	if math.IsInf(least, 1) {
		return 0
	}
	return least
}
