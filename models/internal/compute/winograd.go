package compute

import (
	"slices"

	"reefnode/models/internal/kernel"
)

// Winograd is a convolution by Winograd's minimal filtering, in one of two forms.
//
// In the square form a tile of up to 4×4 outputs comes from 6×6 inputs by 36
// matrix products, about a quarter of the multiplications.
//
// In the upright form a tile is one pixel wide, and its 6 products convolve along
// the lines directly. That is about half of the multiplications, but it wastes
// less on a small image, needs no more weights than the filters have, and takes
// any number of channels. With a stride of s, it treats s lines as one.
type Winograd struct {
	g             Geometry
	filters       int
	square        bool
	taps, side    int // down a filter, in lines of the stride, and down a tile
	height, width int // of the output
	down, across  int // tiles
	padded        int // pixels that the tiles read from a line of the image
	in, out       int // elements for a line of tiles, in each product
	weights       factors
	columns       []float32 // for setting a filter
}

// PlanWinograd returns a convolution of one group, or nil if the direct one is
// about as fast. It allocates nothing large until its first filter is set.
func PlanWinograd(g Geometry, filters int) *Winograd {
	if !slices.Equal(g.Dilation, []int{1, 1}) || filters < kernel.TransformUnit {
		return nil
	}
	out, taps := g.Output(), ceilDiv(g.Kernel[0], g.Stride[0])
	if taps < 3 || taps > 5 {
		return nil
	}
	w := &Winograd{g: g, filters: filters, taps: taps, side: kernel.Points + 1 - taps, height: out[0], width: out[1]}
	w.down, w.across = ceilDiv(w.height, w.side), ceilDiv(w.width, w.side)
	w.square = g.Kernel[1] == taps && slices.Max(g.Stride) == 1 && slices.Min(out) >= 10 && g.Channels%kernel.TransformUnit == 0 && filters%kernel.TransformUnit == 0
	// With few tiles, many more weights cost more to hold and to fetch than they save.
	if w.square = w.square && (!w.few() || g.Channels*filters <= 1<<17); w.square {
		w.padded, w.in, w.out = w.side*(w.across-1)+kernel.Points, w.across*g.Channels, w.across*filters
		return w
	}
	w.across, w.padded = w.width, g.Before[1]+g.Input[1]+g.After[1]
	w.in, w.out = wholeLines(g.Stride[0]*w.padded*g.Channels), wholeLines(w.width*filters)
	// An output takes about as long to collect as 32 multiplications do, and
	// fewer than 4 tiles wait for their weights.
	direct := w.height * g.Kernel[0] * g.Kernel[1] * g.Channels
	if direct-w.down*kernel.Points*w.depth() < max(32*w.height, direct/4) || w.down*w.across < 4 || g.Stride[1] > g.Kernel[1] {
		return nil
	}
	return w
}

// few says that the weights meet too few tiles to hide the time of fetching them.
func (w *Winograd) few() bool { return ceilDiv(w.height, w.side)*ceilDiv(w.width, w.side) <= 16 }

// products returns how many there are.
func (w *Winograd) products() int {
	if w.square {
		return kernel.Points * kernel.Points
	}
	return kernel.Points
}

// depth returns the number of terms in a product.
func (w *Winograd) depth() int {
	if w.square {
		return w.g.Channels
	}
	return w.g.Stride[0] * w.g.Kernel[1] * w.g.Channels
}

// SetFilter takes a filter with its channels first.
func (w *Winograd) SetFilter(filter int, values []float32) {
	channels, depth, sets := w.g.Channels, w.depth(), w.products()/kernel.Points
	if w.columns == nil {
		asTaps := w.few() && w.taps == 3 && w.g.Stride[0] == 1 && depth%kernel.TransformUnit == 0 && w.products()*depth*w.filters > 1<<20
		w.weights, w.columns = newFactors(sets, depth, w.filters, asTaps), make([]float32, kernel.Points*(w.taps+1)*depth)
	}
	// With its channels last, and zeros to fill the last stride, a filter is its taps' columns.
	clear(w.columns[len(values):max(len(values), w.taps*depth)])
	ChannelsLast(w.columns, values, channels)
	if !w.square {
		w.weights.set(0, filter, w.columns, w.taps)
		return
	}
	line := w.taps * depth
	kernel.Filter(w.columns, w.taps, line)
	for set, room := 0, w.columns[kernel.Points*line:]; set < sets; set++ {
		copy(room, w.columns[set*line:][:line])
		w.weights.set(set, filter, room, w.taps)
	}
}

// scratch is what spread and collect need.
func (w *Winograd) scratch() int {
	if w.square {
		return max(w.products()*w.in+w.padded*w.g.Channels, (kernel.Points+1)*w.side*w.out)
	}
	return max(kernel.Points*w.in, w.side*w.out)
}

// pad copies line y of an image, which may lie outside it, amid zeros.
func (w *Winograd) pad(dst, image []float32, y int) {
	left, width := w.g.Before[1]*w.g.Channels, w.g.Input[1]*w.g.Channels
	if y < 0 || y >= w.g.Input[0] {
		clear(dst)
		return
	}
	clear(dst[:left])
	clear(dst[left+copy(dst[left:], image[y*width:][:width]):])
}

// spread transforms one line of tiles of an image into v.
func (w *Winograd) spread(v []float32, plane int, image []float32, line int, scratch []float32) {
	channels, stride := w.g.Channels, w.g.Stride[0]
	top, padded := w.side*stride*line-w.g.Before[0], w.padded*channels
	sets := w.products() / kernel.Points
	for i := range kernel.Points * stride {
		if !w.square {
			w.pad(scratch[i/stride*w.in+i%stride*padded:][:padded], image, top+i)
			continue
		}
		t := kernel.Transform{
			Src: scratch[w.products()*w.in:][:padded], SrcStride: channels, SrcStep: w.side * channels,
			Dst: scratch[i*sets*w.in:], DstStride: w.in, DstStep: channels, Width: channels, Count: w.across,
		}
		w.pad(t.Src, image, top+i)
		t.Spread()
	}
	t := kernel.Transform{Src: scratch, SrcStride: sets * w.in, SrcStep: w.in, Dst: v, DstStride: sets * plane, DstStep: plane, Width: w.in, Count: sets}
	t.Spread()
}

// collect turns one line of tiles in m into finished lines of a row's output.
func (w *Winograd) collect(f *Frame, row, line int, m []float32, plane int, finish *Finish, limits *kernel.Curve) {
	n, sets := w.filters, w.products()/kernel.Points
	t := kernel.Transform{Src: m, SrcStride: sets * plane, SrcStep: plane, Dst: f.Scratch, DstStride: sets * w.out, DstStep: w.out, Width: w.out, Count: sets}
	t.Collect(w.side)
	for i := range min(w.side, w.height-w.side*line) {
		pixels := f.Scratch[i*sets*w.out:]
		if w.square {
			t = kernel.Transform{Src: pixels, SrcStride: w.out, SrcStep: n, Dst: f.Scratch[w.side*sets*w.out:], DstStride: n, DstStep: w.side * n, Width: n, Count: w.across}
			t.Collect(w.side)
			pixels = t.Dst
		}
		at := (row*w.height + w.side*line + i) * w.width * n
		dst := f.Dst[at:][:w.width*n]
		if kernel.Add.Rows(dst, pixels[:len(dst)], finish.Bias); finish.Residual {
			kernel.Add.Rows(dst, dst, f.In[1][at:][:len(dst)])
		}
		for _, c := range [...]*kernel.Curve{limits, finish.Curve} {
			if c != nil {
				c.Run(dst, dst)
			}
		}
	}
}
