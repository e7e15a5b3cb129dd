package gp

import (
	"sync"

	"reefnode/internal/vec"
)

// whitenBand is how many rows [matrix.whiten] adds at a time.
const whitenBand = 12

// whitening is the scratch space of [matrix.whiten].
type whitening struct{ leadT, minusLead, rest, sum matrix }

var whitenings = sync.Pool{New: func() any { return new(whitening) }}

// whiten sets m = W = L⁻¹, where L·Lᵀ = k + diag(noise), by growing it a band of rows
// at a time. With the band's covariance k₁ to the rows so far and k₂ among itself,
// l = W·k₁, and U whitening k₂ − lᵀl, the new rows are U·(−lᵀW, I).
func (m *matrix) whiten(k *matrix, noise []float32) {
	n := k.rows
	m.zero(n, n)
	first := min(n, whitenBand)
	for i := range first {
		m.whitenRow(0, i, k.row(i), noise[i], nil)
	}
	if n == first {
		return
	}
	w := whitenings.Get().(*whitening)
	defer whitenings.Put(w)
	// Bands after the first are as wide as a tile of the matrix product.
	for top := first; top < n; top += 2 * whitenBand {
		rows := min(2*whitenBand, n-top)
		w.leadT.zero(top, rows)
		for i := 0; i < top; i += whitenBand {
			vec.Gemm(whitenBand, rows, i+whitenBand, m.data[i*n:], n, k.data[top:], n, w.leadT.data[i*rows:], rows)
		}
		w.minusLead.transposed(&w.leadT, -1)
		w.rest.shape(rows, rows)
		for i := range rows {
			copy(w.rest.row(i), k.row(top + i)[top:])
		}
		w.rest.add(&w.minusLead, &w.leadT)
		for i := range rows {
			m.whitenRow(top, i, w.rest.row(i), noise[top+i], nil)
		}
		w.sum.zero(rows, top)
		for j := 0; j < top; j += 4 * whitenBand {
			vec.Gemm(rows, min(4*whitenBand, top-j), top-j, w.minusLead.data[j:], top, m.data[j*n+j:], n, w.sum.data[j:], top)
		}
		vec.Gemm(rows, top, rows, m.data[top*n+top:], n, w.sum.data, top, m.data[top*n:], n)
	}
}

// whitenRow fills in row i, which must be zero, of the W that starts at a corner on
// m's diagonal. With l = W·cov for the rows before it, and d² = covᵢ + noise − l·l,
// it is (−lᵀW, 1)/d. It returns 1/d, and puts −l in minusLead unless that is nil.
//
// In exact arithmetic d² ≥ noise. Holding it there under rounding means that no
// input, not even a duplicate, can make the factorisation fail.
func (m *matrix) whitenRow(corner, i int, cov []float32, noise float32, minusLead []float32) float32 {
	row, left := m.row(corner + i)[corner:][:len(cov)], cov[i]
	for j := range i {
		// The zeros past j round the length up to whole vectors.
		earlier := m.row(corner + j)[corner:][:min(len(cov), (j+8)&^7)]
		l := vec.Dot(earlier, cov[:len(earlier)])
		vec.Axpy(-l, earlier, row[:len(earlier)])
		if left -= l * l; minusLead != nil {
			minusLead[j] = -l
		}
	}
	row[i] = 1
	scale := 1 / vec.Root(max(left, 0)+noise)
	vec.Affine(row, row, scale, 0)
	return scale
}
