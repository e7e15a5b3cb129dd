package net

import (
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/onnx"
)

// fused is a 3×3 kernel for each layer of the input, shared by that layer's
// channels, and then a convolution. Both are linear, so they are trained as the
// one convolution that they make, whose weights are
//
//	W[u+v, c, k] = Σ kernel[layer(c), u]·filter[v, c, k].
//
// That spares an image of the input's size, and its gradient.
type fused struct {
	conv
	own             Window
	layerOf         []int
	kernels, filter *weights
}

// Fuse adds the kernels, which start by changing nothing, and a convolution.
func (n *Net) Fuse(x *Tensor, layerOf []int, w Window, filters int) *Tensor {
	y := n.tensor(w.Output(x.Side), filters)
	size, count := (w.Kernel+2)*(w.Kernel+2)*x.Channels*y.Stride, 9*(slices.Max(layerOf)+1)
	both := &weights{values: make([]float32, size), grad: make([]float32, size)}
	return n.add(&fused{
		conv: conv{net: n, x: x, y: y, window: Window{w.Kernel + 2, w.Stride, w.Pad + 1}, weights: both},
		own:  w, layerOf: layerOf, filter: n.filters(w.Kernel, x, y),
		kernels: n.learn(count, count, func(values []float32, _ *rand.Rand) {
			for centre := 4; centre < count; centre += 9 {
				values[centre] = 1
			}
		}),
	}, y)
}

// meetings visits each number of a kernel with each row of the filter that it
// multiplies, and the row of W that they add to.
func (f *fused) meetings(visit func(kernel, filter, both int)) {
	side, channels := f.own.Kernel, f.x.Channels
	for c, layer := range f.layerOf {
		for u := range 9 {
			for v := range side * side {
				tap := (u/3+v/side)*(side+2) + u%3 + v%side
				visit(9*layer+u, (v*channels+c)*f.y.Stride, (tap*channels+c)*f.y.Stride)
			}
		}
	}
}

func (f *fused) forward() {
	n := f.y.Channels
	clear(f.values)
	f.meetings(func(kernel, filter, both int) {
		vec.Axpy(f.kernels.values[kernel], f.filter.values[filter:][:n], f.values[both:][:n])
	})
	f.conv.forward()
}

func (f *fused) backward() {
	f.conv.backward()
	n := f.y.Channels
	clear(f.kernels.grad)
	clear(f.filter.grad)
	f.meetings(func(kernel, filter, both int) {
		f.kernels.grad[kernel] += vec.Dot(f.grad[both:][:n], f.filter.values[filter:][:n])
		vec.Axpy(f.kernels.values[kernel], f.grad[both:][:n], f.filter.grad[filter:][:n])
	})
}

func (f *fused) export(g *onnx.Graph) {
	var kernels []float32
	for _, layer := range f.layerOf {
		kernels = append(kernels, f.kernels.values[9*layer:][:9]...)
	}
	each := Window{3, 1, f.window.Pad}.attributes()
	each["group"] = f.x.Channels
	x := g.Node("Conv", each, f.x.name, g.Floats(kernels, f.x.Channels, 1, 3, 3))
	f.exportAs(g, x, Window{f.own.Kernel, f.own.Stride, 0}, f.filter.values)
}
