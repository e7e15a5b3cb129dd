package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

// layer is a weighted sum whose weights are not yet packed. Until they are, it
// takes in what follows it: a scale and a shift for each channel, a residual,
// limits and a curve, in that order.
type layer struct {
	compute.Finish
	node        *node
	scale       []float32
	residual    *buffer
	noResiduals bool
	// pack returns the steps, and the sizes of the buffers between them.
	pack func() ([]compute.Step, []int)
}

// emitLayer appends a layer from x to dst, whose channels are innermost.
func (c *call) emitLayer(dst, x value, channels int) *layer {
	c.spend(2 * channels)
	l := &layer{Finish: compute.NewFinish(channels), node: c.node, scale: slices.Repeat([]float32{1}, channels)}
	c.steps = append(c.steps, step{dst: dst.buffer, in: [3]*buffer{x.buffer}, layer: l})
	dst.steps, dst.sum = len(c.steps), l
	return l
}

func (l *layer) link(s step) []step {
	list, between := l.pack()
	steps := make([]step, len(list))
	x := s.in[0]
	for i := range steps {
		if steps[i] = (step{Step: list[i], dst: s.dst, in: [3]*buffer{x, l.residual}}); i < len(between) {
			x = &buffer{size: between[i]}
			steps[i].dst = x
		}
	}
	return steps
}

// pending returns the layer that gives v, if it is free to give something else.
func pending(v value) *layer {
	if v.sole && v.sum != nil && v.sum.Curve == nil && v.lies(v.order()) {
		return v.sum
	}
	return nil
}

// perChannel returns y's number for each channel of x's layer, or nil if y is
// not a constant that varies only with the channel.
func (c *compiler) perChannel(x, y value) []float64 {
	channels := len(x.sum.scale)
	if !y.constant || y.taint != untainted {
		return nil
	}
	y = c.stretched(y, x.axes)
	line := y.with([]axis{{size: channels}})
	for i, a := range y.axes {
		switch {
		case a.size == 1 || a.stride == 0:
		case a.size == channels && x.axes[i].stride == 1:
			line.axes[0].stride = a.stride
		default:
			return nil
		}
	}
	return c.numbers(line)
}

// absorb has x's layer give x op y, if it can.
func (c *compiler) absorb(op kernel.Operation, x, y value, axes []axis) bool {
	l := pending(x)
	if l == nil || l.Residual || l.Limited() || !sameShape(axes, x.axes) {
		return false
	}
	if !y.constant {
		if op != kernel.Add || l.noResiduals || y.steps >= x.steps || !sameStrides(x.axes, y.axes) || !y.lies(x.order()) {
			return false
		}
		l.Residual, l.residual = true, y.buffer
		return true
	}
	numbers := c.perChannel(x, y)
	// An infinite factor would turn a sum's terms into NaN.
	if numbers == nil || slices.ContainsFunc(numbers, func(n float64) bool { return n-n != 0 || n == 0 && op == kernel.Divide }) {
		return false
	}
	for i, n := range numbers {
		switch n := float32(n); op {
		case kernel.Add:
			l.Bias[i] += n
		case kernel.Subtract:
			l.Bias[i] -= n
		case kernel.Multiply:
			l.Bias[i], l.scale[i] = l.Bias[i]*n, l.scale[i]*n
		case kernel.Divide:
			l.Bias[i], l.scale[i] = l.Bias[i]/n, l.scale[i]/n
		}
	}
	return true
}

// fused is arithmetic for an x that its node reads no further, so that a layer
// may absorb it. The same then holds for the result.
func (c *compiler) fused(op kernel.Operation, x, y value) value {
	switch axes := common(x, y); {
	case c.absorb(op, x, y, axes):
		return x
	case (op == kernel.Add || op == kernel.Multiply) && c.absorb(op, y, x, axes):
		return y
	}
	return c.arithmetic(op, x, y)
}
