package train

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"reefnode/models/onnx"
)

// A direction is noise, and must not be whitened, if its standard deviation is
// below either of these.
const (
	// Of the leading direction's: as low as the rounding of a table to four decimals.
	leadingFloor = 1e-3
	// Of the length of the mean spectrum: 100 times the rounding of a float32 encoder.
	meanFloor = 1e-5
)

// pca is x ≈ mean + Σ zᵢ·sd[i]·axes[i], with z of zero mean and unit variance.
type pca struct {
	mean     []float64
	axes     [][]float64 // orthonormal, each with its largest element positive
	sd       []float64
	variance float64 // of the spectra, summed over the bands
}

// fitPCA takes the eigenvectors of XᵀX for the centred spectra X. With fewer
// rows than wavelengths it takes those of the smaller XXᵀ, u, and uses Xᵀu.
func fitPCA(l *library, features int) (*pca, error) {
	rows, bands := len(l.spectra), len(l.mean)
	scatter := mat.NewSymDense(min(rows, bands), nil)
	var wide *mat.Dense
	if rows < bands {
		wide = l.centred(0, rows)
		scatter.SymOuterK(1, wide)
	} else {
		for lo, hi := range l.blocks() {
			scatter.SymRankK(scatter, 1, l.centred(lo, hi).T())
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(scatter, true) {
		return nil, errors.New("the library's principal components did not converge")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil) // ascending
	sd := func(i int) float64 { return math.Sqrt(values[i] / float64(rows)) }
	floor := max(leadingFloor*sd(len(values)-1), meanFloor*floats.Norm(l.mean, 2), 0x1p-100)

	p := &pca{mean: l.mean}
	for i := len(values) - 1; i >= 0 && len(p.axes) < features && sd(i) > floor; i-- {
		axis := mat.NewVecDense(bands, nil)
		if wide != nil {
			axis.MulVec(wide.T(), vectors.ColView(i))
		} else {
			axis.CopyVec(vectors.ColView(i))
		}
		p.axes, p.sd = append(p.axes, orient(axis.RawVector().Data)), append(p.sd, sd(i))
	}
	if len(p.axes) == 0 {
		return nil, errors.New("the library's spectra do not vary: it needs at least two that differ")
	}
	p.variance = mat.Trace(scatter) / float64(rows)
	return p, nil
}

// leading keeps at most the first n components.
func (p *pca) leading(n int) *pca {
	n = min(n, len(p.axes))
	return &pca{p.mean, p.axes[:n], p.sd[:n], p.variance}
}

// explained is the share of the variance that is kept.
func (p *pca) explained() float64 { return min(floats.Dot(p.sd, p.sd)/p.variance, 1) }

// inUnits returns the same projection with sd[i]ᵏ·sd[0]¹⁻ᵏ as each component's
// unit: k = 1 whitens, and k = 0 keeps distances.
func (p *pca) inUnits(k float64) *pca {
	q := &pca{p.mean, p.axes, nil, p.variance}
	for _, sd := range p.sd {
		q.sd = append(q.sd, p.sd[0]*math.Pow(sd/p.sd[0], k))
	}
	return q
}

// orient gives an axis unit length, and settles its arbitrary sign.
func orient(axis []float64) []float64 {
	floats.Scale(math.Copysign(1/floats.Norm(axis, 2), floats.Max(axis)+floats.Min(axis)), axis)
	return axis
}

// encoder is zᵢ = (x − mean)·axes[i]/sd[i].
func (p *pca) encoder() onnx.Layer {
	in, out := len(p.mean), len(p.axes)
	l := onnx.Layer{In: in, Out: out, Weights: make([]float32, in*out), Bias: make([]float32, out)}
	for i, axis := range p.axes {
		var offset float64 // from the rounded weights, so that the mean does map to 0
		for j, v := range axis {
			l.Weights[j*out+i] = float32(v / p.sd[i])
			offset += p.mean[j] * float64(l.Weights[j*out+i])
		}
		l.Bias[i] = float32(-offset)
	}
	return l
}

func (p *pca) decoder() onnx.Layer {
	l := onnx.Layer{In: len(p.axes), Out: len(p.mean), Bias: narrow(p.mean)}
	for i, axis := range p.axes {
		for _, v := range axis {
			l.Weights = append(l.Weights, float32(v*p.sd[i]))
		}
	}
	return l
}

// softened is the input of a network. Whitening would drown it in the noise of
// the faint components, and without any it would be slow to learn from them.
func (p *pca) softened() *pca { return p.inUnits(0.5) }
