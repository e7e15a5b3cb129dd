package estimator

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"reefnode/internal/vec"
	"reefnode/site"
)

// depthLayer returns standardised log depth, or nil if depth is unknown or level.
func depthLayer(s *site.Site, mapped, sample []int) []float32 {
	if s.Depth == nil {
		return nil
	}
	depth := make([]float32, len(s.Depth))
	for _, cell := range mapped {
		depth[cell] = float32(math.Log1p(float64(s.Depth[cell])))
	}
	if !standardise(depth, mapped, sample) {
		return nil
	}
	return depth
}

// seabedLayer returns a band, standardised, less what depth explains of it, or
// nil if nothing is left.
func seabedLayer(band, depth []float32, mapped, sample []int) []float32 {
	layer := logIfPositive(band, mapped, sample)
	if !standardise(layer, mapped, sample) {
		return nil
	}
	if depth != nil {
		if removeTrend(layer, depth, mapped, sample); !standardise(layer, mapped, sample) {
			return nil
		}
	}
	return layer
}

// fillGaps gives a standardised layer its mean wherever it has no data, and
// returns those cells.
func fillGaps(layer []float32, mapped []int) (gaps []int) {
	for _, cell := range mapped {
		if vec.IsNaN(layer[cell]) {
			layer[cell], gaps = 0, append(gaps, cell)
		}
	}
	return gaps
}

// known gathers a layer's values at cells, leaving out gaps.
func known(layer []float32, cells []int) []float64 {
	values := make([]float64, 0, len(cells))
	for _, cell := range cells {
		if !vec.IsNaN(layer[cell]) {
			values = append(values, float64(layer[cell]))
		}
	}
	return values
}

// logIfPositive copies a band, as logarithms if it is a brightness: positive,
// but for noise in the darkest cells. Haze and the water's own glow add to every
// cell, so half of the darkest cells' value is taken off first.
func logIfPositive(band []float32, mapped, sample []int) []float32 {
	layer := slices.Clone(band)
	values := known(band, sample)
	slices.Sort(values)
	if len(values) == 0 || values[len(values)/100] <= 0 {
		return layer
	}
	glow := values[len(values)/100] / 2
	for _, cell := range mapped {
		layer[cell] = float32(math.Log(max(float64(band[cell])-glow, values[len(values)/100]/4)))
	}
	return layer
}

// standardise gives a layer mean 0 and variance 1, or reports that it is constant.
func standardise(layer []float32, mapped, sample []int) bool {
	mean, sd := stat.PopMeanStdDev(known(layer, sample), nil)
	if !(sd > 1e-5*math.Abs(mean) && sd > 1e-6) {
		return false
	}
	for _, cell := range mapped {
		layer[cell] = float32((float64(layer[cell]) - mean) / sd)
	}
	return true
}

// removeTrend subtracts the best quadratic in depth.
func removeTrend(layer, depth []float32, mapped, sample []int) {
	// The ridge settles the fit when there are only two depths.
	normal := mat.NewSymDense(3, []float64{1e-6, 0, 0, 0, 1e-6, 0, 0, 0, 1e-6})
	moments, terms := mat.NewVecDense(3, nil), mat.NewVecDense(3, nil)
	for _, cell := range sample {
		if z := float64(depth[cell]); !vec.IsNaN(layer[cell]) {
			copy(terms.RawVector().Data, []float64{1, z, z * z})
			normal.SymRankOne(normal, 1, terms)
			moments.AddScaledVec(moments, float64(layer[cell]), terms)
		}
	}
	var fit mat.VecDense
	if fit.SolveVec(normal, moments) != nil {
		return
	}
	a, b, c := float32(fit.AtVec(0)), float32(fit.AtVec(1)), float32(fit.AtVec(2))
	for _, cell := range mapped {
		layer[cell] -= a + depth[cell]*(b+c*depth[cell])
	}
}
