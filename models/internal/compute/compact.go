package compute

import "reefnode/models/internal/kernel"

// CompactWeights is the size from which a matrix that meets one line at a time
// is worth a Compact: it fits in no cache, so its bytes are all of its time.
const CompactWeights = 1 << 21

// Compact is a matrix in three bytes a weight. Each column is divided by its
// largest weight, and each line of a panel has its own scale, so the rounding
// is about that of a float32 sum, however the inputs and outputs are scaled.
// An input's weights lie together, so those of a zero are never fetched.
type Compact struct {
	set           *kernel.Set
	depth, panels int
	largest       []float32 // of each column
	scales        []float32
	words         []int32
	columns       []float32 // a panel's, while they are being set
}

// NewCompact takes the size of each column's largest weight, which must be finite.
func NewCompact(depth int, largest []float32) *Compact {
	s := &kernel.Sets[0]
	panels := ceilDiv(len(largest), s.CompactColumns())
	for j, v := range largest {
		largest[j] = max(v, 0x1p-60)
	}
	return &Compact{set: s, depth: depth, panels: panels, largest: largest, scales: Allocate(depth * panels), words: allocate[int32](3 * s.Lanes * depth * panels)}
}

// setLine takes a panel's weights for one input, divided by their columns' largest.
func (m *Compact) setLine(panel, row int, weights []float32) {
	at := row*m.panels + panel
	m.scales[at] = m.set.Compress(m.words[3*m.set.Lanes*at:], weights[:m.set.CompactColumns()])
}

// SetRow fills a row.
func (m *Compact) SetRow(row int, values []float32) {
	var line [kernel.MaxColumns]float32
	for width, j := m.set.CompactColumns(), 0; j < len(values); j += width {
		clear(line[:])
		end := min(j+width, len(values))
		kernel.Divide.Rows(line[:], values[j:end], m.largest[j:end])
		m.setLine(j/width, row, line[:])
	}
}

// SetColumn fills a column. All must be set, in order.
func (m *Compact) SetColumn(column int, values []float32) {
	width, stride := m.set.CompactColumns(), m.depth+Line // off the same cache set
	if column == 0 {
		m.columns = make([]float32, width*stride)
	}
	divide := kernel.Binary{Operation: kernel.Divide, Dst: m.columns[column%width*stride:], X: values, Y: m.largest[column:], Rows: 1, Columns: m.depth, XStep: 1}
	divide.Run()
	last := column == len(m.largest)-1
	if !last && column%width < width-1 {
		return
	}
	var line [kernel.MaxColumns]float32
	for row := range m.depth {
		for j := range column%width + 1 {
			line[j] = m.columns[j*stride+row]
		}
		m.setLine(column/width, row, line[:])
	}
	if last {
		m.columns = nil
	}
}

// sum adds up some panels of the product of x and m.
func (m *Compact) sum(sums, x []float32, from, to int) {
	nonzero := func(k int) int {
		for k < len(x) && x[k] == 0 {
			k++
		}
		return k
	}
	words := func(k int) []int32 { return m.words[3*m.set.Lanes*(k*m.panels+from):] }
	clear(sums)
	for k, next := nonzero(0), 0; k < len(x); k = next {
		next = nonzero(k + 1)
		m.set.Compact(sums, x[k], m.scales[k*m.panels:][from:to], words(k), words(min(next, len(x)-1)))
	}
}

// Dense multiplies each row by m.
func (m *Compact) Dense(finish Finish) Step {
	width, columns := m.set.CompactColumns(), len(m.largest)
	return Step{Work: 8 * m.depth * columns, Shares: true, Scratch: m.panels * width, Run: func(f *Frame) {
		from, to := f.Share(m.panels)
		for row := 0; row < f.Rows && from < to; row++ {
			first, sums := from*width, f.Scratch[:(to-from)*width]
			m.sum(sums, f.In[0][row*m.depth:][:m.depth], from, to)
			dst := f.Dst[row*columns:][first:min(to*width, columns)]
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
	}}
}
