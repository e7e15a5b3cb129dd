package gp

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

// matrix is row-major, and keeps its storage when it is reshaped.
type matrix struct {
	rows, cols int
	data       []float32
}

// shape resizes m, leaving its values unspecified.
func (m *matrix) shape(rows, cols int) {
	m.rows, m.cols = rows, cols
	m.data = slices.Grow(m.data[:0], rows*cols)[:rows*cols]
}

func (m *matrix) zero(rows, cols int) {
	m.shape(rows, cols)
	clear(m.data)
}

func (m *matrix) row(i int) []float32 { return m.data[i*m.cols : (i+1)*m.cols] }

// scaled sets m = factor·a.
func (m *matrix) scaled(a *matrix, factor float32) {
	m.shape(a.rows, a.cols)
	vec.Affine(m.data, a.data, factor, 0)
}

// transposed sets m = factor·aᵀ.
func (m *matrix) transposed(a *matrix, factor float32) { m.transposedColumns(a, 0, a.cols, factor) }

// transposedColumns is transposed, of count columns from first on.
func (m *matrix) transposedColumns(a *matrix, first, count int, factor float32) {
	m.shape(count, a.rows)
	for i := range a.rows {
		for j, v := range a.row(i)[first : first+count] {
			m.data[j*a.rows+i] = factor * v
		}
	}
}

// add does m += a·b.
func (m *matrix) add(a, b *matrix) {
	vec.Gemm(m.rows, m.cols, a.cols, a.data, a.cols, b.data, b.cols, m.data, m.cols)
}

// product sets m = a·b.
func (m *matrix) product(a, b *matrix) {
	m.zero(a.rows, b.cols)
	m.add(a, b)
}

// lowerProduct sets m = l·b for a lower-triangular l, skipping most of its zeros.
func (m *matrix) lowerProduct(l, b *matrix) {
	const band = 12
	m.zero(l.rows, b.cols)
	for top := 0; top < l.rows; top += band {
		bottom := min(top+band, l.rows)
		vec.Gemm(bottom-top, b.cols, bottom, l.data[top*l.cols:], l.cols, b.data, b.cols, m.data[top*m.cols:], m.cols)
	}
}

// addSquares adds to sums the sum of squares of each of m's columns.
func (m *matrix) addSquares(sums []float32) {
	for i := range m.rows {
		vec.MulAdd(sums, m.row(i), m.row(i))
	}
}

// whiten sets m = L⁻¹, where L·Lᵀ = k + diag(noise), by growing it a row at a
// time. With l = L⁻¹k for the rows so far, and d² = kᵢᵢ + noiseᵢ − l·l, the
// new row is (−lᵀL⁻¹, 1)/d.
//
// In exact arithmetic d² ≥ noiseᵢ. Holding it there under rounding means that
// no input, not even a duplicate, can make the factorisation fail.
func (m *matrix) whiten(k *matrix, noise []float32) {
	n := k.rows
	m.zero(n, n)
	for i := range n {
		row, cov := m.row(i), k.row(i)
		left := cov[i]
		for j := range i {
			// The zeros past j round the length up to whole vectors.
			width := min(n, (j+8)&^7)
			earlier := m.data[j*n : j*n+width]
			l := vec.Dot(earlier, cov[:width])
			vec.Axpy(-l, earlier, row[:width])
			left -= l * l
		}
		row[i] = 1
		vec.Affine(row, row, float32(1/math.Sqrt(float64(max(left, 0)+noise[i]))), 0)
	}
}
