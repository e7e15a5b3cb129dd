package compute

import "reefnode/models/internal/kernel"

// bandTiles is enough tiles to pay for a pass over the weights, and few enough
// to stay in the cache from one transform to the other.
const bandTiles = 28

// Steps returns the convolution, and the sizes of a row between its steps. Each
// step reads the one before, and the last has the residual.
//
// A large image is one step, in bands of tiles. A small one is a single band in
// three steps, so that threads divide the weights between them.
func (w *Winograd) Steps(finish Finish) (steps []Step, between []int) {
	var limits *kernel.Curve
	if finish.Limited() {
		limits = kernel.Clamp(finish.Low, finish.High)
	}
	w.column = nil
	channels, tiles := w.g.Channels, w.down*w.across
	image, work := Product(w.g.Input)*channels, points*tiles*channels*w.filters
	lines := ceilDiv(bandTiles, w.across)
	if w.down < 3*lines {
		lines = w.down
	}
	in, out, rows := w.plane(lines, channels), w.plane(lines, w.filters), evenRows(lines*w.across, channels)
	if lines < w.down {
		return []Step{{Work: work, Shares: true, Scratch: w.scratch() + points*(in+out), Run: func(f *Frame) {
			v, m := f.Scratch[w.scratch():], f.Scratch[w.scratch()+points*in:]
			from, to := f.Share(w.down)
			for row := range f.Rows {
				for first := from; first < to; first += lines {
					n := min(lines, to-first)
					for i := range n {
						w.spread(v[i*w.across*channels:], in, f.In[0][row*image:], first+i, f.Scratch)
					}
					w.multiply(m, v, lines, rows[:n*w.across], 0, points)
					for i := range n {
						w.collect(f, row, first+i, m[i*w.across*w.filters:], out, &finish, limits)
					}
				}
			}
		}}}, nil
	}
	eachLine := func(channels int, do func(f *Frame, row, line int)) Step {
		return Step{Work: points * tiles * channels * elementWork, Shares: true, Scratch: w.scratch(), Run: func(f *Frame) {
			for i, to := f.Share(f.Rows * lines); i < to; i++ {
				do(f, i/lines, i%lines)
			}
		}}
	}
	return []Step{
		eachLine(channels, func(f *Frame, row, line int) {
			w.spread(f.Dst[row*points*in+line*w.across*channels:], in, f.In[0][row*image:], line, f.Scratch)
		}),
		{Work: work, Shares: true, Run: func(f *Frame) {
			from, to := f.Share(points)
			for row := range f.Rows {
				w.multiply(f.Dst[row*points*out:], f.In[0][row*points*in:], lines, rows, from, to)
			}
		}},
		eachLine(w.filters, func(f *Frame, row, line int) {
			w.collect(f, row, line, f.In[0][row*points*out+line*w.across*w.filters:], out, &finish, limits)
		}),
	}, []int{points * in, points * out}
}
