package gp

import (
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
	// Four rows at a time, so that each write is to a run of the result.
	whole := a.rows &^ 3
	for i := 0; i < whole; i += 4 {
		r0, r1, r2, r3 := a.row(i)[first:][:count], a.row(i + 1)[first:][:count], a.row(i + 2)[first:][:count], a.row(i + 3)[first:][:count]
		for j, v := range r0 {
			*(*[4]float32)(m.data[j*a.rows+i:]) = [4]float32{factor * v, factor * r1[j], factor * r2[j], factor * r3[j]}
		}
	}
	for i := whole; i < a.rows; i++ {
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

// grow adds a row of zeros, and returns it.
func (m *matrix) grow() []float32 {
	m.rows, m.data = m.rows+1, append(m.data, make([]float32, m.cols)...)
	return m.row(m.rows - 1)
}
