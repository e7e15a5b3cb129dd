package compute

import (
	"slices"

	"reefnode/models/internal/kernel"
)

// Winograd is a 3×3 convolution by F(4×4, 3×3): each tile of 4×4 outputs comes
// from 6×6 inputs by 36 matrix products, a quarter of the multiplications, for
// four times the weights.
type Winograd struct {
	g             Geometry
	height, width int // of the output
	down, across  int // tiles
	filters       int
	weights       []Matrix
	column        []float32
}

const points = 36

// SuitsWinograd says whether a convolution of one group is one that it speeds up.
// With few tiles, the larger weights cost more to hold and to fetch than they save.
func SuitsWinograd(g Geometry, filters int) bool {
	ones := []int{1, 1}
	if !slices.Equal(g.Kernel, []int{3, 3}) || !slices.Equal(g.Stride, ones) || !slices.Equal(g.Dilation, ones) {
		return false
	}
	out := g.Output()
	if tiles := ceilDiv(out[0], 4) * ceilDiv(out[1], 4); slices.Min(out) < 10 || tiles <= 16 && g.Channels*filters > 1<<16 {
		return false
	}
	return g.Channels%kernel.TransformUnit == 0 && filters%kernel.TransformUnit == 0
}

// NewWinograd returns a convolution whose filters are yet to be set.
func NewWinograd(g Geometry, filters int) *Winograd {
	out := g.Output()
	return &Winograd{
		g: g, height: out[0], width: out[1], down: ceilDiv(out[0], 4), across: ceilDiv(out[1], 4), filters: filters,
		weights: NewMatrices(points, g.Channels, filters), column: make([]float32, points*g.Channels),
	}
}

// SetFilter takes a filter with its channels first.
func (w *Winograd) SetFilter(filter int, values []float32) {
	channels := w.g.Channels
	for c := range channels {
		g := values[9*c:][:9]
		lines := [3][6]float32{kernel.Filter(g[0], g[1], g[2]), kernel.Filter(g[3], g[4], g[5]), kernel.Filter(g[6], g[7], g[8])}
		for j := range 6 {
			for i, v := range kernel.Filter(lines[0][j], lines[1][j], lines[2][j]) {
				w.column[(6*i+j)*channels+c] = v
			}
		}
	}
	for i := range w.weights {
		w.weights[i].SetColumn(filter, w.column[i*channels:][:channels])
	}
}

// plane is the distance between the 36 matrices of so many lines of tiles. The
// odd cache line keeps them from crowding into the same cache sets.
func (w *Winograd) plane(lines, channels int) int { return (lines*w.across*channels/Line | 1) * Line }

func (w *Winograd) scratch() int {
	return 6*w.across*max(6*w.g.Channels, 4*w.filters) + (4*w.across+2)*max(w.g.Channels, 4*w.filters)
}

// spread transforms one line of tiles of an image into v.
func (w *Winograd) spread(v []float32, plane int, image []float32, line int, scratch []float32) {
	channels, width, left := w.g.Channels, w.g.Input[1], w.g.Before[1]
	tiles := w.across * channels
	half, padded := scratch[:points*tiles], scratch[points*tiles:][:(4*w.across+2)*channels]
	clear(padded[:left*channels])
	clear(padded[(left+width)*channels:])
	for i := range 6 {
		y, dst := 4*line+i-w.g.Before[0], half[6*i*tiles:][:6*tiles]
		if y < 0 || y >= w.g.Input[0] {
			clear(dst)
			continue
		}
		copy(padded[left*channels:], image[y*width*channels:][:width*channels])
		t := kernel.Transform{Src: padded, SrcStride: channels, SrcStep: 4 * channels, Dst: dst, DstStride: tiles, DstStep: channels, Width: channels, Count: w.across}
		t.Spread()
	}
	t := kernel.Transform{Src: half, SrcStride: 6 * tiles, SrcStep: tiles, Dst: v, DstStride: 6 * plane, DstStep: plane, Width: tiles, Count: 6}
	t.Spread()
}

// multiply does some of the 36 products.
func (w *Winograd) multiply(m, v []float32, lines int, rows []int32, from, to int) {
	o := operands{rows: rows, taps: oneTap, stride: w.filters, low: -infinity, high: infinity}
	for i := from; i < to; i++ {
		o.a, o.c = v[i*w.plane(lines, w.g.Channels):], m[i*w.plane(lines, w.filters):]
		w.weights[i].multiply(&o, w.weights[i].panels)
	}
}

// collect turns one line of tiles in m into finished lines of a row's output.
func (w *Winograd) collect(f *Frame, row, line int, m []float32, plane int, finish *Finish, limits *kernel.Curve) {
	n := w.filters
	tiles := w.across * n
	half, pixels := f.Scratch[:24*tiles], f.Scratch[24*tiles:][:4*tiles]
	t := kernel.Transform{Src: m, SrcStride: 6 * plane, SrcStep: plane, Dst: half, DstStride: 6 * tiles, DstStep: tiles, Width: tiles, Count: 6}
	t.Collect()
	for i := range min(4, w.height-4*line) {
		t = kernel.Transform{Src: half[6*i*tiles:], SrcStride: tiles, SrcStep: n, Dst: pixels, DstStride: n, DstStep: 4 * n, Width: n, Count: w.across}
		t.Collect()
		at := (row*w.height + 4*line + i) * w.width * n
		dst := f.Dst[at:][:w.width*n]
		sum := kernel.Binary{Dst: dst, X: pixels, Y: finish.Bias, Rows: w.width, Columns: n, DstStride: n, XStride: n, XStep: 1, YStep: 1}
		if sum.Run(); finish.Residual {
			sum.X, sum.Y, sum.Rows, sum.Columns = dst, f.In[1][at:], 1, len(dst)
			sum.Run()
		}
		for _, c := range [...]*kernel.Curve{limits, finish.Curve} {
			if c != nil {
				c.Run(dst, dst)
			}
		}
	}
}
