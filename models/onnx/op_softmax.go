package onnx

import (
	"math"

	"reefnode/models/internal/compute"
)

// softmaxAxes follows a change of meaning: before opset 13 the sum runs over the
// axis and all after it, and from then on over the axis alone.
func (c *call) softmaxAxes() []int {
	x := c.real(0)
	if c.file.opset >= 13 {
		return []int{across(x, c.int("axis", -1))}
	}
	return tail(x, c.int("axis", 1))
}

// tail returns the axes from one on, which an operator works along.
func tail(x value, first int) []int {
	axes := upTo(x.rank())[place(first, x.rank()):]
	for _, i := range axes {
		across(x, i)
	}
	return axes
}

func lowerSoftmax(c *call) value {
	x, axes := c.in[0], c.softmaxAxes()
	order, width := upTo(x.rank()), x.permuted(axes...).count()
	if len(axes) == 1 {
		order = movedLast(x.rank(), axes[0])
	}
	x = c.arranged(x, order)
	c.spend(2 * width)
	return c.emit(compute.Softmax(x.size/width, width), c.result(x.elem, x.axes, order, x), x)
}

func lowerLogSoftmax(c *call) value {
	axes := c.softmaxAxes()
	x := c.subtract(c.in[0], c.largest(c.in[0], axes))
	return c.subtract(x, c.each(math.Log, c.sum(c.exp(x), axes, 1)))
}
