package compute

import "reefnode/models/internal/kernel"

// CompactWeights is the size from which a matrix that meets one line at a time
// is worth a Compact: it fits in no cache, so its bytes are all of its time.
const CompactWeights = 1 << 21

// Compact is a matrix in three bytes a weight. Each column is divided by its
// largest weight, and each line of a panel has its own scale, so the rounding
// is about that of a float32 sum, however the inputs and outputs are scaled.
type Compact struct {
	set     *kernel.Set
	depth   int
	largest []float32 // of each column
	scales  []float32
	words   []int32
	columns []float32 // a panel's, while they are being set
}

// NewCompact takes the size of each column's largest weight, which must be finite.
func NewCompact(depth int, largest []float32) *Compact {
	s := &kernel.Sets[0]
	lines := depth * ceilDiv(len(largest), s.CompactColumns())
	for j, v := range largest {
		largest[j] = max(v, 0x1p-60)
	}
	return &Compact{set: s, depth: depth, largest: largest, scales: make([]float32, lines), words: allocate[int32](3 * s.Lanes * lines)}
}

// setLine takes a panel's weights for one input, a stride apart.
func (m *Compact) setLine(panel, row int, weights []float32, stride int) {
	var room [kernel.MaxColumns]float32
	width, at := m.set.CompactColumns(), panel*m.depth+row
	for j, top := range m.largest[panel*width : min((panel+1)*width, len(m.largest))] {
		room[j] = weights[j*stride] / top
	}
	m.scales[at] = m.set.Compress(m.words[3*m.set.Lanes*at:], room[:width])
}

// SetRow fills a row.
func (m *Compact) SetRow(row int, values []float32) {
	for width, j := m.set.CompactColumns(), 0; j < len(values); j += width {
		m.setLine(j/width, row, values[j:], 1)
	}
}

// SetColumn fills a column. All must be set, in order.
func (m *Compact) SetColumn(column int, values []float32) {
	width, stride := m.set.CompactColumns(), m.depth+Line // off the same cache set
	if column == 0 {
		m.columns = make([]float32, width*stride)
	}
	copy(m.columns[column%width*stride:], values)
	if last := column == len(m.largest)-1; last || column%width == width-1 {
		for row := range m.depth {
			m.setLine(column/width, row, m.columns[row:], stride)
		}
		if last {
			m.columns = nil
		}
	}
}

// Dense multiplies each row by m.
func (m *Compact) Dense(finish Finish) Step {
	width, columns := m.set.CompactColumns(), len(m.largest)
	return Step{Work: 8 * m.depth * columns, Shares: true, Run: func(f *Frame) {
		for panel, to := f.Share(ceilDiv(columns, width)); panel < to; panel++ {
			for row := range f.Rows {
				var sums [kernel.MaxColumns]float32
				m.set.Compact(sums[:], f.In[0][row*m.depth:][:m.depth], m.scales[panel*m.depth:], m.words[3*m.set.Lanes*panel*m.depth:])
				first := panel * width
				dst := f.Dst[row*columns+first:][:min(width, columns-first)]
				for j := range dst {
					v := sums[j]*m.largest[first+j] + finish.Bias[first+j]
					if finish.Residual {
						v += f.In[1][row*columns+first+j]
					}
					dst[j] = min(max(v, finish.Low), finish.High)
				}
				if finish.Curve != nil {
					finish.Curve.Run(dst, dst)
				}
			}
		}
	}}
}
