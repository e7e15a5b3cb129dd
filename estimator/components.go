package estimator

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// components returns the bands' leading principal components, at variance 1,
// and a weight for each. Seabed colour shows in the faint components, so they
// are weighted only a little less than the strong.
func components(bands [][]float32, mapped, sample []int) (layers [][]float32, weights []float64) {
	for _, axis := range principalAxes(bands, sample) {
		layers, weights = append(layers, axis.project(bands, mapped)), append(weights, math.Pow(axis.share, 0.15))
	}
	return layers, weights
}

// axis is a principal component.
type axis struct {
	loadings []float32 // by band, scaled to give variance 1
	share    float64   // its variance over the first component's
}

func (a axis) project(bands [][]float32, cells []int) []float32 {
	layer := make([]float32, len(bands[0]))
	for b, band := range bands {
		for _, cell := range cells {
			layer[cell] += a.loadings[b] * band[cell]
		}
	}
	return layer
}

func principalAxes(bands [][]float32, sample []int) []axis {
	if len(bands) == 0 {
		return nil
	}
	rows := mat.NewDense(len(sample), len(bands), nil)
	for b, band := range bands {
		rows.SetCol(b, known(band, sample))
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, rows, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	var axes []axis
	variances := eigen.Values(nil) // ascending
	top := len(bands) - 1
	for c := top; c >= 0 && len(axes) < maxComponents && variances[c] > 1e-6*variances[top]; c-- {
		a := axis{share: variances[c] / variances[top]}
		for b := range bands {
			a.loadings = append(a.loadings, float32(vectors.At(b, c)/math.Sqrt(variances[c])))
		}
		axes = append(axes, a)
	}
	return axes
}
