package estimator

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"reefnode/estimator/gp"
	"reefnode/site"
)

const (
	maxComponents = 6     // of the prior's bands
	statCells     = 20000 // cells that statistics are taken from
	farOut        = 4.0   // standard deviations, beyond which a feature is clipped
)

// Thin returns at most count of the cells, evenly spread through the list. The
// golden-ratio offsets keep them from lining up with the grid's columns.
func Thin(cells []int, count int) []int {
	if len(cells) <= count {
		return cells
	}
	picked := make([]int, count)
	for i := range picked {
		from, to := i*len(cells)/count, (i+1)*len(cells)/count
		_, offset := math.Modf(float64(i) * math.Phi)
		picked[i] = cells[from+int(offset*float64(to-from))]
	}
	return picked
}

// inputs lays out a point for every cell of the grid: its position in metres,
// then its value in each layer.
func inputs(s *site.Site, layers [][]float32) gp.Inputs {
	in := gp.Inputs{Dims: 2 + len(layers)}
	in.Values = make([]float32, 0, in.Dims*s.Grid.Cells())
	for cell := range s.Grid.Cells() {
		in.Values = append(in.Values, float32(float64(cell%s.Grid.Width)*s.Grid.Cell), float32(float64(cell/s.Grid.Width)*s.Grid.Cell))
		for _, layer := range layers {
			in.Values = append(in.Values, layer[cell])
		}
	}
	return in
}

// looks turns the prior into the default model's features: depth, and the
// principal components of what depth does not explain in the bands. Light
// falls off exponentially with depth, so in logarithms that remainder is close
// to the colour of the seabed itself. The features' variances sum to 1.
func looks(s *site.Site, mapped []int) [][]float32 {
	sample := Thin(mapped, statCells)
	depth := make([]float32, s.Grid.Cells())
	if s.Depth != nil {
		for _, cell := range mapped {
			depth[cell] = float32(math.Log1p(float64(s.Depth[cell])))
		}
	}
	hasDepth := standardise(depth, mapped, sample)

	// A gap takes the band's usual value, and is marked, so that the map can
	// learn that such cells are not usual.
	gaps := make([]float32, s.Grid.Cells())
	var bands [][]float32
	for _, band := range s.Prior {
		layer := logIfPositive(band.Values, mapped, sample)
		if !standardise(layer, mapped, sample) {
			continue
		}
		if hasDepth {
			removeTrend(layer, depth, mapped, sample)
		}
		if !standardise(layer, mapped, sample) {
			continue
		}
		for _, cell := range mapped {
			if isNaN(layer[cell]) {
				layer[cell] = 0
				gaps[cell] += 2 / float32(len(s.Prior))
			}
		}
		bands = append(bands, layer)
	}

	layers, weights := components(bands, mapped, sample)
	for _, layer := range layers {
		denoise(layer, s, mapped, sample)
	}
	if hasDepth {
		layers, weights = append(layers, depth), append(weights, 1)
	}
	if slices.Max(gaps) > 0 {
		layers, weights = append(layers, gaps), append(weights, 1)
	}
	total := 0.0
	for _, w := range weights {
		total += w * w
	}
	for i, layer := range layers {
		scale := float32(weights[i] / math.Sqrt(total))
		for _, cell := range mapped {
			layer[cell] = scale * max(-farOut, min(layer[cell], farOut))
		}
	}
	return layers
}

func isNaN(v float32) bool { return math.IsNaN(float64(v)) }

// known gathers a layer's values at cells, leaving out gaps.
func known(layer []float32, cells []int) []float64 {
	values := make([]float64, 0, len(cells))
	for _, cell := range cells {
		if !isNaN(layer[cell]) {
			values = append(values, float64(layer[cell]))
		}
	}
	return values
}

// logIfPositive copies a band, as logarithms if it is a brightness: positive,
// but for noise in the darkest cells.
func logIfPositive(band []float32, mapped, sample []int) []float32 {
	layer := slices.Clone(band)
	values := known(band, sample)
	slices.Sort(values)
	if len(values) == 0 || values[len(values)/100] <= 0 {
		return layer
	}
	floor := values[len(values)/100] / 2
	for _, cell := range mapped {
		layer[cell] = float32(math.Log(max(float64(band[cell]), floor)))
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
		if z := float64(depth[cell]); !isNaN(layer[cell]) {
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

// components returns the bands' leading principal components, at variance 1,
// and a weight for each. Seabed colour shows in the faint components, so they
// are weighted only a little less than the strong.
func components(bands [][]float32, mapped, sample []int) (layers [][]float32, weights []float64) {
	if len(bands) == 0 {
		return nil, nil
	}
	rows := mat.NewDense(len(sample), len(bands), nil)
	for b, band := range bands {
		rows.SetCol(b, known(band, sample))
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, rows, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil, nil
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	variances := eigen.Values(nil) // ascending
	top := len(bands) - 1
	for c := top; c >= 0 && len(layers) < maxComponents && variances[c] > 1e-6*variances[top]; c-- {
		layer := make([]float32, len(bands[0]))
		for b, band := range bands {
			loading := float32(axes.At(b, c) / math.Sqrt(variances[c]))
			for _, cell := range mapped {
				layer[cell] += loading * band[cell]
			}
		}
		layers, weights = append(layers, layer), append(weights, math.Pow(variances[c]/variances[top], 0.15))
	}
	return layers, weights
}
