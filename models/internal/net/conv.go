package net

import (
	"math"
	"math/rand/v2"

	"reefnode/models/internal/kernel"
	"reefnode/models/onnx"
)

// Window is how a square kernel moves over an image, which has zeros around it.
type Window struct{ Kernel, Stride, Pad int }

// Output returns the side of the result.
func (w Window) Output(side int) int { return (side+2*w.Pad-w.Kernel)/w.Stride + 1 }

// links visits each pixel of an image, of some side, with each place of the
// window and tap that meet it.
func (w Window) links(side int, visit func(pixel, place, tap int)) {
	places := w.Output(side)
	for place := range places * places {
		for tap := range w.Kernel * w.Kernel {
			y, x := place/places*w.Stride+tap/w.Kernel-w.Pad, place%places*w.Stride+tap%w.Kernel-w.Pad
			if min(x, y) >= 0 && max(x, y) < side {
				visit(y*side+x, place, tap)
			}
		}
	}
}

func (w Window) attributes() onnx.Attributes {
	return onnx.Attributes{"kernel_shape": []int{w.Kernel, w.Kernel}, "strides": []int{w.Stride, w.Stride}, "pads": []int{w.Pad, w.Pad, w.Pad, w.Pad}}
}

// conv has no bias, since a norm follows. For each tap its weights are a matrix
// with a row for each channel of x, laid out like a row of y.
type conv struct {
	net        *Net
	x, y       *Tensor
	window     Window
	transposed bool
	*weights

	turned []float32 // each tap's matrix, transposed
	// The links, by the pixel of y, by the pixel of x and by the tap.
	byOut, byIn, byTap [][]kernel.Term
}

// Conv adds a convolution. With a window as large as x it is a dense layer.
func (n *Net) Conv(x *Tensor, w Window, filters int) *Tensor {
	c := &conv{net: n, x: x, y: n.tensor(w.Output(x.Side), filters), window: w}
	c.weights = n.filters(w.Kernel, x, c.y)
	return n.add(c, c.y)
}

// Transposed adds the mirror of a convolution of like, and gives a tensor of
// that shape. It cannot be exported.
func (n *Net) Transposed(x *Tensor, w Window, like *Tensor) *Tensor {
	c := &conv{net: n, x: x, y: n.tensor(like.Side, like.Channels), window: w, transposed: true}
	c.weights = n.filters(w.Kernel, x, c.y)
	return n.add(c, c.y)
}

// filters start as PyTorch's do: uniform within ±1/√inputs.
func (n *Net) filters(side int, x, y *Tensor) *weights {
	inputs := side * side * x.Channels
	return n.learn(inputs*y.Channels, inputs*y.Stride, func(values []float32, rng *rand.Rand) {
		for i := range values {
			if i%y.Stride < y.Channels {
				values[i] = (2*rng.Float32() - 1) / float32(math.Sqrt(float64(inputs)))
			}
		}
	})
}

func (c *conv) link() {
	x, y, taps := c.x, c.y, c.window.Kernel*c.window.Kernel
	c.byOut, c.byIn, c.byTap = make([][]kernel.Term, y.pixels()), make([][]kernel.Term, x.pixels()), make([][]kernel.Term, taps)
	c.turned = make([]float32, taps*y.Channels*x.Stride)
	side := x.Side
	if c.transposed {
		side = y.Side
	}
	c.window.links(side, func(in, out, tap int) {
		if c.transposed {
			in, out = out, in
		}
		from, to := int32(in*x.plane()), int32(out*y.plane())
		c.byOut[out] = append(c.byOut[out], kernel.Term{A: from, B: int32(tap * x.Channels * y.Stride)})
		c.byIn[in] = append(c.byIn[in], kernel.Term{A: to, B: int32(tap * y.Channels * x.Stride)})
		c.byTap[tap] = append(c.byTap[tap], kernel.Term{A: from, B: to})
	})
}

// carry multiplies a, laid out like from, by w into c, laid out like to.
func carry(from, to *Tensor, a, w, c []float32, terms [][]kernel.Term) *products {
	return &products{terms: terms, step: to.plane(), Sum: kernel.Sum{
		A: a, B: w, C: c, Rows: to.Rows, Depth: from.Channels, Columns: columns(to.Channels),
		AStride: from.Stride, AStep: 1, BStride: to.Stride, CStride: to.Stride,
	}}
}

func (c *conv) forward() {
	if c.byOut == nil {
		c.link()
	}
	c.net.multiply(carry(c.x, c.y, c.x.Values, c.values, c.y.Values, c.byOut), nil)
}

func (c *conv) backward() {
	x, y := c.x, c.y
	var toInput *products
	if x.grad != nil {
		c.net.Each(len(c.byTap), c.turn)
		toInput = carry(y, x, y.grad, c.turned, x.grad, c.byIn)
		toInput.Add = x.claim()
	}
	c.net.multiply(&products{terms: c.byTap, step: x.Channels * y.Stride, Sum: kernel.Sum{
		A: x.Values, B: y.grad, C: c.grad, Rows: x.Channels, Depth: x.Rows, Columns: columns(y.Channels),
		AStride: 1, AStep: x.Stride, BStride: y.Stride, CStride: y.Stride,
	}}, toInput)
}

func (c *conv) turn(tap int) {
	if c.byTap[tap] == nil {
		return
	}
	x, y := c.x, c.y
	from, to := c.values[tap*x.Channels*y.Stride:], c.turned[tap*y.Channels*x.Stride:]
	for i := range x.Channels {
		for j, v := range from[i*y.Stride:][:y.Channels] {
			to[j*x.Stride+i] = v
		}
	}
}

func (c *conv) export(g *onnx.Graph) { c.exportAs(g, c.x.name, c.window, c.values) }

func (c *conv) exportAs(g *onnx.Graph, input string, w Window, values []float32) {
	channels, taps := c.x.Channels, w.Kernel*w.Kernel
	filters := make([]float32, c.y.Channels*channels*taps)
	for i := range filters {
		filters[i] = values[(i%taps*channels+i/taps%channels)*c.y.Stride+i/taps/channels]
	}
	c.y.name = g.Node("Conv", w.attributes(), input, g.Floats(filters, c.y.Channels, channels, w.Kernel, w.Kernel))
}
