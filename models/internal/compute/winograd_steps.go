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
	w.columns = nil
	products, lines := w.products(), ceilDiv(bandTiles, w.across)
	image, work := Product(w.g.Input)*w.g.Channels, products*w.down*w.across*w.depth()*w.filters
	if w.down < 3*lines {
		lines = w.down
	}
	// The odd cache line keeps the products' matrices from crowding into the same cache sets.
	in, out := (lines*w.in/Line|1)*Line, (lines*w.out/Line|1)*Line
	rows, taps := w.terms(lines)
	if lines < w.down {
		scratch := max(w.scratch(), w.weights.scratch())
		return []Step{{Work: work, Shares: true, Scratch: scratch + products*(in+out), Run: func(f *Frame) {
			v, m := f.Scratch[scratch:], f.Scratch[scratch+products*in:]
			from, to := f.Share(w.down)
			for row := range f.Rows {
				for first := from; first < to; first += lines {
					n := min(lines, to-first)
					for i := range n {
						w.spread(v[i*w.in:], in, f.In[0][row*image:], first+i, f.Scratch)
					}
					w.weights.multiply(&Frame{Parts: 1, Scratch: f.Scratch}, planes{m, v, out, in, rows[:n*w.across], taps})
					for i := range n {
						w.collect(f, row, first+i, m[i*w.across*w.filters:], out, &finish, limits)
					}
				}
			}
		}}}, nil
	}
	eachLine := func(size int, do func(f *Frame, row, line int)) Step {
		return Step{Work: products * size * elementWork, Shares: true, Scratch: w.scratch(), Run: func(f *Frame) {
			for i, to := f.Share(f.Rows * lines); i < to; i++ {
				do(f, i/lines, i%lines)
			}
		}}
	}
	return []Step{
		eachLine(in, func(f *Frame, row, line int) {
			w.spread(f.Dst[row*products*in+line*w.in:], in, f.In[0][row*image:], line, f.Scratch)
		}),
		{Work: work, Shares: true, Scratch: w.weights.scratch(), Run: func(f *Frame) {
			for row := range f.Rows {
				w.weights.multiply(f, planes{f.Dst[row*products*out:], f.In[0][row*products*in:], out, in, rows, taps})
			}
		}},
		eachLine(out, func(f *Frame, row, line int) {
			w.collect(f, row, line, f.In[0][row*products*out+line*w.across*w.filters:], out, &finish, limits)
		}),
	}, []int{products * in, products * out}
}

// terms returns where each of so many lines' tiles starts in a product's left
// side, and its taps there: one for each line of the stride.
func (w *Winograd) terms(lines int) (rows, taps []int32) {
	for i := range lines * w.across {
		rows = append(rows, int32(i/w.across*w.in+i%w.across*w.g.Stride[1]*w.g.Channels))
	}
	return rows, evenRows(w.g.Stride[0], w.padded*w.g.Channels)
}
