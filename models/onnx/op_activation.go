package onnx

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
	rowwise "reefnode/models/internal/layer"
)

func (c *compiler) curve(curve *kernel.Curve, x value) value {
	x = c.dense(x)
	return c.emit(compute.Curve(curve, x.size), c.result(x.elem, x.axes, x.order(), x), x)
}

// mapped applies a function to each stretch of so many elements of a dense x.
func (c *compiler) mapped(f func(dst, x []float32), x value, width int) value {
	lines := x.size / width
	return c.emit(compute.Step{Work: 32 * x.size, Shares: true, Run: func(frame *compute.Frame) {
		from, to := frame.Share(frame.Rows * lines)
		f(frame.Dst[from*width:to*width], frame.In[0][from*width:to*width])
	}}, c.result(x.elem, x.axes, x.order(), x), x)
}

func (c *compiler) exp(x value) value  { return c.mapped(vec.Exp, c.dense(x), 1) }
func (c *compiler) sqrt(x value) value { return c.mapped(vec.Sqrt, c.dense(x), 1) }

func (c *compiler) each(f func(float64) float64, x value) value {
	return c.pointwise(func(a, _, _ float64) float64 { return f(a) }, x.elem, x)
}

// activate applies a curve to the node's input, within its layer if it has one.
func (c *call) activate(curve *kernel.Curve) value {
	if l := pending(c.real(0)); l != nil {
		l.Curve = curve
		return c.in[0]
	}
	return c.curve(curve, c.in[0])
}

func activation(curve *kernel.Curve) operator {
	return operator{1, 1, func(c *call) value { return c.activate(curve) }}
}

// function is an operator on each number, of any type, with no kernel of its own.
func function(f func(float64) float64) operator {
	return operator{1, 1, func(c *call) value { return c.each(f, c.in[0]) }}
}

func hardSigmoid(c *call) *kernel.Curve {
	return kernel.Ramp(c.float("alpha", 0.2), c.float("beta", 0.5))
}

func (c *call) clip(low, high float64) value {
	x := c.in[0]
	if l := pending(x); l != nil && !l.Limited() && low <= high {
		l.Low, l.High = float32(low), float32(high)
		return x
	}
	if !x.elem.real() {
		return c.each(func(v float64) float64 { return min(max(v, low), high) }, x)
	}
	return c.curve(kernel.Clamp(float32(low), float32(high)), x)
}

func lowerClip(c *call) value {
	low, high := c.float("min", float32(math.Inf(-1))), c.float("max", float32(math.Inf(1)))
	return c.clip(c.number(1, float64(low)), c.number(2, float64(high)))
}

// split returns max(x, 0) and min(x, 0).
func (c *compiler) split(x value) (above, below value) {
	infinity := float32(math.Inf(1))
	return c.curve(kernel.Clamp(0, infinity), x), c.curve(kernel.Clamp(-infinity, 0), x)
}

func lowerPRelu(c *call) value {
	above, below := c.split(c.real(0))
	return c.add(above, c.multiply(below, c.stretched(c.real(1), below.axes)))
}

// elu is x above zero, and alpha·(exp(x/width) − 1) below.
func (c *call) elu(alpha, width float32) value {
	above, below := c.split(c.real(0))
	if width != 1 {
		below = c.divide(below, scalar(width))
	}
	return c.add(above, c.multiply(c.subtract(c.exp(below), scalar(1)), scalar(alpha)))
}

func lowerSelu(c *call) value {
	return c.multiply(c.elu(c.float("alpha", 1.6732632), 1), scalar(c.float("gamma", 1.050701)))
}

func lowerCelu(c *call) value { return c.elu(c.float("alpha", 1), c.float("alpha", 1)) }

func lowerGelu(c *call) value {
	if c.choice("approximate", "none", "tanh") == "none" {
		return c.activate(kernel.Gelu)
	}
	// ½·(1 + tanh u) is the logistic of 2u.
	const twice = 2 * math.Sqrt2 / math.SqrtPi
	x := c.real(0)
	u := c.multiply(x, c.add(c.multiply(c.multiply(x, x), scalar(0.044715*twice)), scalar(twice)))
	return c.multiply(x, c.curve(kernel.Logistic, u))
}

func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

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
	return c.mapped(func(dst, x []float32) { rowwise.Softmax(dst, x, width) }, c.arranged(x, order), width)
}

func lowerLogSoftmax(c *call) value {
	axes := c.softmaxAxes()
	x := c.subtract(c.in[0], c.fold(c.in[0], axes, math.Max))
	return c.subtract(x, c.each(math.Log, c.sum(c.exp(x), axes, 1)))
}
