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
	if w.padded > 1<<24/g.Stride[0]/g.Channels { // offsets are in 32 bits
		return nil
	}
	w.in, w.out = WholeLines(g.Stride[0]*w.padded*g.Channels), WholeLines(w.width*filters)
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
