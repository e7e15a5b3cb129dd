package onnx

import (
	"math"
	"slices"

	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

// leadingOrder returns the order of the first operand that is computed from the
// input and not broadcast, so that the result lies as it does.
func (c *compiler) leadingOrder(axes []axis, operands ...value) []int {
	for _, v := range operands {
		if !v.constant && v.count() == count(axes) {
			return c.stretched(v, axes).order()
		}
	}
	return upTo(len(axes))
}

// arithmetic returns x op y, of real numbers.
func (c *compiler) arithmetic(op kernel.Operation, x, y value) value {
	axes := common(x, y)
	order := c.leadingOrder(axes, x, y)
	dst := c.result(float32Type, axes, order, x, y)
	if dst.size == 0 {
		return dst
	}
	inner := slices.IndexFunc(dst.axes, func(a axis) bool { return a.size > 1 && a.stride == 1 })
	operands := []value{x, y}
	for i, v := range operands {
		v = v.inserted(0, len(axes)-v.rank())
		switch {
		case inner < 0:
		case v.constant && v.count() > 1 && dst.axes[inner].size < compute.Line && dst.size <= maxElements>>10:
			// Lines shorter than a vector are slow: spelt out, they join up.
			v = c.arranged(c.stretched(v, axes), order)
		case v.axes[inner].size > 1 && v.axes[inner].stride > 1 || slices.ContainsFunc(v.axes, func(a axis) bool { return a.stride < 0 }):
			v = c.arranged(v, order)
		}
		operands[i] = c.stretched(v, axes)
	}
	w, start := walk(dst, operands[0], operands[1])
	return c.emit(compute.Arithmetic(op, w, start), dst, operands...)
}

func (c *compiler) add(x, y value) value      { return c.arithmetic(kernel.Add, x, y) }
func (c *compiler) subtract(x, y value) value { return c.arithmetic(kernel.Subtract, x, y) }
func (c *compiler) multiply(x, y value) value { return c.arithmetic(kernel.Multiply, x, y) }
func (c *compiler) divide(x, y value) value   { return c.arithmetic(kernel.Divide, x, y) }

// formula gives a number from up to three.
type formula func(a, b, c float64) float64

// pointwise applies a formula to operands of any type: the slow, general way.
func (c *compiler) pointwise(f formula, elem dataType, operands ...value) value {
	axes := common(operands...)
	order := c.leadingOrder(axes, operands...)
	dst := c.result(elem, axes, order, operands...)
	operands = slices.Clone(operands)
	var strides [3]int
	var known [3][]float64
	for i, v := range operands {
		operands[i] = c.arranged(c.stretched(v, axes), order)
		if strides[i] = operands[i].rowStride(); dst.constant {
			known[i] = c.numbers(operands[i].permuted(order...))
		}
	}
	size, last := dst.size, len(operands)-1
	if dst.constant {
		for i := range size {
			if v := f(known[0][i], known[min(1, last)][i], known[last][i]); dst.whole() {
				require(v-v == 0, "gives %g as an integer", v)
				dst.wholes[i] = math.Trunc(v)
			} else {
				dst.reals[i] = float32(v)
			}
		}
		return dst
	}
	return c.emit(compute.Step{Work: 256 * size, Shares: true, Run: func(frame *compute.Frame) {
		from, to := frame.Share(size)
		for row := range frame.Rows {
			line := func(i int) []float32 { return frame.In[i][row*strides[i]:][:size] }
			a, b, c, dst := line(0), line(min(1, last)), line(last), frame.Dst[row*size:][:size]
			for i := from; i < to; i++ {
				dst[i] = float32(f(float64(a[i]), float64(b[i]), float64(c[i])))
			}
		}
	}}, dst, operands...)
}

func (c *call) requireSameType(first int) {
	for i, v := range c.in[first:] {
		require(v.elem == c.in[first].elem, "tensor %q: is %v, not %v", c.inputs[first+i], v.elem, c.in[first].elem)
	}
}

// arithmetic is one of the four operations; on integers it is whole.
func arithmetic(op kernel.Operation, least, most int, whole func(a, b float64) float64) operator {
	return operator{least, most, func(c *call) value {
		c.requireSameType(0)
		v := c.in[0]
		for _, y := range c.in[1:] {
			if v.elem.real() {
				v = c.fused(op, v, y)
			} else {
				v = c.pointwise(func(a, b, _ float64) float64 { return whole(a, b) }, v.elem, v, y)
			}
		}
		return v
	}}
}

func lowerMean(c *call) value {
	c.real(0)
	return c.divide(operators["Sum"].lower(c), scalar(float32(len(c.in))))
}

// extreme is Max or Min.
func extreme(pick func(a, b float64) float64) operator {
	return operator{1, many, func(c *call) value {
		c.requireSameType(0)
		v := c.in[0]
		for _, y := range c.in[1:] {
			v = c.pointwise(func(a, b, _ float64) float64 { return pick(a, b) }, v.elem, v, y)
		}
		return v
	}}
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// test is a comparison or a logical operator.
func test(operands int, holds func(a, b float64) bool) operator {
	return operator{operands, operands, func(c *call) value {
		c.requireSameType(0)
		return c.pointwise(func(a, b, _ float64) float64 { return truth(holds(a, b)) }, boolType, c.in...)
	}}
}

func lowerWhere(c *call) value {
	c.requireSameType(1)
	return c.pointwise(func(condition, a, b float64) float64 {
		if condition != 0 {
			return a
		}
		return b
	}, c.in[1].elem, c.in...)
}

func lowerPow(c *call) value {
	x, y := c.in[0], c.in[1]
	if x.elem.real() && y.constant && y.count() == 1 && sameShape(common(x, y), x.axes) {
		switch c.numbers(y)[0] {
		case 2:
			return c.multiply(x, x)
		case 3:
			return c.multiply(c.multiply(x, x), x)
		}
	}
	return c.pointwise(func(a, b, _ float64) float64 { return math.Pow(a, b) }, x.elem, x, y)
}

func lowerMod(c *call) value {
	c.requireSameType(0)
	floored := c.int("fmod", 0) == 0
	return c.pointwise(func(a, b, _ float64) float64 {
		r := math.Mod(a, b)
		if floored && r*b < 0 {
			r += b
		}
		return r
	}, c.in[0].elem, c.in...)
}
