package gp

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// weights is the posterior of w, whose precision is A = I + ΣGᵀG and whose
// mean is A⁻¹·ΣGᵀz, summed over blocks.
//
// A block's terms are float32 and always come out the same, so in float64
// sums they can be taken back without trace when the block changes.
type weights struct {
	precision []float64 // ΣGᵀG
	shift     []float64 // ΣGᵀz, a row per weight
	stale     bool

	root matrix // lower triangular, with rootᵀ·root = A⁻¹
	mean matrix // a row per output
}

// count adds (sign 1) or takes back (sign -1) a block's observations.
func (w *weights) count(l *local, block *tile, sign float64) {
	if len(w.precision) == 0 || len(block.own) == 0 {
		return
	}
	w.stale = true
	l.condition(block.own)
	l.minusGT.transposed(&l.g, -1)
	take := func(sums []float64, m *matrix) {
		l.t.product(&l.minusGT, m)
		for i, v := range l.t.data {
			sums[i] -= sign * float64(v)
		}
	}
	take(w.precision, &l.g)
	take(w.shift, &l.z)
}

// solve brings root and mean up to date.
func (w *weights) solve() {
	m, outputs := w.root.rows, w.mean.rows
	if !w.stale || m == 0 {
		return
	}
	w.stale = false
	factor := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: m, Stride: m, Data: make([]float64, m*m)}
	for i := range m {
		copy(factor.Data[i*m+i:(i+1)*m], w.precision[i*m+i:])
		// The relative part covers the rounding of the float32 terms, so
		// that A is positive definite however much is observed.
		factor.Data[i*m+i] += 1 + 1e-6*factor.Data[i*m+i]
	}
	lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m, Stride: m, Data: factor.Data})
	mean := blas64.General{Rows: m, Cols: outputs, Stride: outputs, Data: append([]float64(nil), w.shift...)}
	lapack64.Potrs(factor, mean)
	lapack64.Trtri(factor)
	for i := range m {
		for j := range i + 1 {
			w.root.data[i*m+j] = float32(factor.Data[j*m+i])
		}
		for j := range outputs {
			w.mean.data[j*m+i] = float32(mean.Data[i*outputs+j])
		}
	}
}
