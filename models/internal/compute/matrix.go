package compute

import "reefnode/models/internal/kernel"

// Matrix is the right-hand side of a product, packed: cut into panels as wide
// as a tile, each of which lies together, row after row.
type Matrix struct {
	depth, columns int
	set            *kernel.Set
	panels         []panel
	data           []float32
}

// panel is some columns of a matrix, and where in its data they start.
type panel struct{ column, width, at, stride int }

// cut divides columns into panels as evenly as whole vectors allow.
func cut(s *kernel.Set, columns int) []panel {
	vectors := ceilDiv(columns, s.Lanes)
	panels := make([]panel, ceilDiv(vectors, s.Vectors))
	end := columns
	for i := len(panels) - 1; i >= 0; i-- {
		start := vectors * i / len(panels) * s.Lanes
		panels[i], end = panel{column: start, width: end - start}, start
	}
	return panels
}

// NewMatrices returns n matrices of zeros, one after another in memory, so that
// each is fetched while the one before is in use.
func NewMatrices(n, depth, columns int) []Matrix {
	padded := max(columns, kernel.Narrowest())
	m := Matrix{depth: depth, columns: columns, set: kernel.For(padded)}
	m.panels = cut(m.set, padded)
	size := 0
	for i := range m.panels {
		p := &m.panels[i]
		p.at, p.stride = size, ceilDiv(p.width, m.set.Lanes)*m.set.Lanes
		size += depth * p.stride
	}
	data := Allocate(n * size)
	matrices := make([]Matrix, n)
	for i := range matrices {
		m.data = data[i*size:][:size]
		matrices[i] = m
	}
	return matrices
}

// view is a matrix left where it lies, in rows; its data is set for each use.
func view(depth, columns int) Matrix {
	m := Matrix{depth: depth, columns: columns, set: kernel.For(columns)}
	m.panels = cut(m.set, columns)
	for i := range m.panels {
		m.panels[i].at, m.panels[i].stride = m.panels[i].column, columns
	}
	return m
}

// SetRow fills a row.
func (m *Matrix) SetRow(row int, values []float32) {
	for _, p := range m.panels {
		copy(m.data[p.at+row*p.stride:][:p.width], values[p.column:])
	}
}

// SetColumn fills a column.
func (m *Matrix) SetColumn(column int, values []float32) {
	i := min(column/(m.set.Lanes*m.set.Vectors), len(m.panels)-1)
	for column >= m.panels[i].column+m.panels[i].width {
		i++
	}
	p := m.panels[i]
	data := m.data[p.at+column-p.column:]
	for k, v := range values {
		data[k*p.stride] = v
	}
}

const (
	// A block of a panel, at most 144 KB, stays in the second-level cache while
	// every row passes it.
	blockDepth = 576
	// Weights beyond this many will have left that cache before their next use.
	cachedWeights = 1 << 13
)

var (
	oneTap = []int32{0}
	noBias = make([]float32, kernel.MaxColumns)
)

// operands are a product's other parts. The fields mean what a kernel.Tile's do.
type operands struct {
	a, c, bias, residual []float32 // the last two may be nil
	rows, taps           []int32
	stride               int // of c
	low, high            float32
}

// multiply computes the columns of some panels.
func (m *Matrix) multiply(o *operands, panels []panel) {
	if m.columns < m.set.Lanes {
		m.multiplyNarrow(o)
		return
	}
	var t kernel.Tile
	t.Rows, t.CStride, t.Streamed = o.rows, o.stride, len(m.data) >= cachedWeights
	for i := range panels {
		p := &panels[i]
		t.C, t.Columns, t.BStride, t.Start = o.c[p.column:], p.width, p.stride, noBias
		if o.bias != nil {
			t.Start = o.bias[p.column:]
		}
		var residual []float32
		if o.residual != nil {
			residual = o.residual[p.column:]
		}
		m.sweep(&t, o, m.data[p.at:], residual)
	}
}

// sweep goes down a panel in blocks: of whole taps, or of parts of a long one.
func (m *Matrix) sweep(t *kernel.Tile, o *operands, b, residual []float32) {
	length, taps := m.depth, 1
	if len(o.taps) > 1 {
		length = m.depth / len(o.taps)
		taps = max(1, blockDepth/length)
	}
	piece := length
	if length > blockDepth && len(o.rows) > kernel.MaxRows {
		piece = ceilDiv(length, ceilDiv(length, blockDepth))
	}
	t.StartStride, t.Residual, t.Low, t.High = 0, nil, -infinity, infinity
	for tap := 0; tap < len(o.taps); tap += taps {
		t.Taps = o.taps[tap:min(tap+taps, len(o.taps))]
		for d := 0; d < length; d += piece {
			k := tap*length + d
			t.A, t.B, t.Depth = o.a[d:], b[k*t.BStride:], min(piece, length-d)
			if k+len(t.Taps)*t.Depth == m.depth {
				t.Residual, t.Low, t.High = residual, o.low, o.high
			}
			m.set.Tile(t)
			t.Start, t.StartStride = t.C, t.CStride
		}
	}
}

// multiplyNarrow works on a copy, since a kernel writes whole vectors.
func (m *Matrix) multiplyNarrow(o *operands) {
	const rows, widest = 4 * kernel.MaxRows, 8
	var c [rows * widest]float32
	var bias [widest]float32
	copy(bias[:m.columns], o.bias)
	part := operands{a: o.a, taps: o.taps, low: o.low, high: o.high}
	if o.residual != nil {
		part.low, part.high = -infinity, infinity
	}
	for first := 0; first < len(o.rows); first += rows {
		part.rows = o.rows[first:min(first+rows, len(o.rows))]
		t := kernel.Tile{Rows: part.rows, C: c[:], CStride: widest, Columns: m.set.Lanes, BStride: m.set.Lanes, Start: bias[:]}
		m.sweep(&t, &part, m.data, nil)
		for i := range part.rows {
			at := (first + i) * o.stride
			for j, v := range c[i*widest:][:m.columns] {
				if o.residual != nil {
					v = min(max(v+o.residual[at+j], o.low), o.high)
				}
				o.c[at+j] = v
			}
		}
	}
}
