package compute

import "reefnode/models/internal/kernel"

// chunkRows is how many rows meet the weights at a time. Small weights stay in
// the cache, so few rows let the input and output do so too; large ones are
// fetched again for each chunk.
func chunkRows(m *Matrix) int {
	if len(m.data) > 1<<16 {
		return 42 * kernel.MaxRows
	}
	return kernel.MaxRows * min(max(1<<13/kernel.MaxRows/(m.depth+m.columns), 4), 42)
}

// evenRows returns the starts of n rows a stride apart, or as many as an int32 holds.
func evenRows(n, stride int) []int32 {
	rows := make([]int32, min(n, 1+1<<30/stride))
	for i := range rows {
		rows[i] = int32(i * stride)
	}
	return rows
}

// divide gives a thread its share of a product: some of the panels if the
// weights outweigh the rows, so that each is fetched once, or else some rows.
func divide(f *Frame, m *Matrix, rows int) (from, to int, panels []panel) {
	if rows < m.columns && len(m.panels) >= f.Parts {
		first, last := f.Share(len(m.panels))
		return 0, rows, m.panels[first:last]
	}
	from, to = f.Share(rows)
	return from, to, m.panels
}

// finished computes some panels of the output from element at on, and finishes them.
func (m *Matrix) finished(f *Frame, o *operands, finish *Finish, at int, panels []panel) {
	o.c, o.low, o.high = f.Dst[at:], finish.Low, finish.High
	if finish.Residual {
		o.residual = f.In[1][at:]
	}
	m.multiply(o, panels)
	if finish.Curve == nil {
		return
	}
	last := panels[len(panels)-1]
	from, to, lines := panels[0].column, min(last.column+last.width, m.columns), len(o.rows)
	if to-from == o.stride {
		to, lines = to*lines, 1
	}
	for i := range lines {
		line := o.c[i*o.stride:][from:to]
		finish.Curve.Run(line, line)
	}
}

// Dense multiplies so many lines of each row by m.
func Dense(m *Matrix, lines int, finish Finish) Step {
	rows := evenRows(chunkRows(m), m.depth)
	// A lone line waits for its weights, not for arithmetic.
	return Step{Work: (lines + 8) * m.depth * m.columns, Shares: true, Run: func(f *Frame) {
		from, to, panels := divide(f, m, f.Rows*lines)
		o := operands{bias: finish.Bias, taps: oneTap, stride: m.columns}
		for i := from; i < to; i += len(rows) {
			o.a, o.rows = f.In[0][i*m.depth:], rows[:min(len(rows), to-i)]
			m.finished(f, &o, &finish, i*m.columns, panels)
		}
	}}
}

// Convolution multiplies each patch of a padded image by the matrix of each
// group of channels. No patch is copied: the kernel gathers it.
func Convolution(g Geometry, groups []Matrix, finish Finish) Step {
	m := &groups[0]
	channels := g.Channels / len(groups)
	rows := g.offsets(g.Output(), g.Stride)
	taps := g.offsets(g.Kernel, g.Dilation)
	// Where the taps of a line adjoin, they are one long tap.
	if last := len(g.Kernel) - 1; len(groups) == 1 && g.Dilation[last] == 1 {
		for i := range len(taps) / g.Kernel[last] {
			taps[i] = taps[i*g.Kernel[last]]
		}
		taps = taps[:len(taps)/g.Kernel[last]]
	}
	chunk, in, stride := chunkRows(m), Product(g.Input)*g.Channels, len(groups)*m.columns
	return Step{Work: len(rows) * m.depth * stride, Shares: true, Run: func(f *Frame) {
		from, to, panels := divide(f, m, len(rows))
		o := operands{taps: taps, stride: stride}
		for row := range f.Rows {
			for i := from; i < to; i += chunk {
				o.rows = rows[i:min(i+chunk, to)]
				for k := range groups {
					o.a, o.bias = f.In[0][row*in+k*channels:], finish.Bias[k*m.columns:]
					groups[k].finished(f, &o, &finish, (row*len(rows)+i)*stride+k*m.columns, panels)
				}
			}
		}
	}}
}

// Products multiplies pairs of matrices that both lie in rows, count pairs in
// each row of the batch. The strides are between those rows, and 0 for a constant.
func Products(count, lines, depth, columns, aStride, bStride int) Step {
	shape := view(depth, columns)
	rows := evenRows(lines, depth)
	return Step{Work: count * lines * depth * columns, Shares: true, Run: func(f *Frame) {
		m, o := shape, operands{rows: rows, taps: oneTap, stride: columns, low: -infinity, high: infinity}
		from, to := f.Share(f.Rows * count)
		for i := from; i < to; i++ {
			row, pair := i/count, i%count
			o.a, o.c = f.In[0][row*aStride+pair*lines*depth:], f.Dst[i*lines*columns:]
			m.data = f.In[1][row*bStride+pair*depth*columns:][:depth*columns]
			m.multiply(&o, m.panels)
		}
	}}
}
