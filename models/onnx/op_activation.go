package onnx

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

// mapped applies a function of slices to every number.
func (c *compiler) mapped(f func(dst, x []float32), x value) value {
	x = c.dense(x)
	return c.emit(compute.Map(f, x.size), c.result(x.elem, x.axes, x.order(), x), x)
}

func (c *compiler) curve(curve *kernel.Curve, x value) value { return c.mapped(curve.Run, x) }
func (c *compiler) exp(x value) value                        { return c.mapped(vec.Exp, x) }
func (c *compiler) sqrt(x value) value                       { return c.mapped(vec.Sqrt, x) }

func (c *compiler) abs(x value) value {
	if !x.elem.real() {
		return c.each(math.Abs, x)
	}
	return c.curve(kernel.Leaky(-1), x)
}

func lowerNeg(c *call) value {
	if !c.in[0].elem.real() {
		return c.each(func(x float64) float64 { return -x }, c.in[0])
	}
	return c.fused(kernel.Multiply, c.in[0], scalar(-1))
}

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
	low, high := c.float("min", -kernel.Infinity), c.float("max", kernel.Infinity)
	return c.clip(c.number(1, float64(low)), c.number(2, float64(high)))
}

// split returns max(x, 0) and min(x, 0).
func (c *compiler) split(x value) (above, below value) {
	return c.curve(kernel.Clamp(0, kernel.Infinity), x), c.curve(kernel.Clamp(-kernel.Infinity, 0), x)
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

// softplus is max(x, 0) + ln(1 + t) with t = e^−|x|, and that logarithm is 2·atanh(t/(2 + t)).
func (c *compiler) softplus(x value) value {
	above, below := c.split(x)
	t := c.exp(c.subtract(below, above))
	return c.add(above, c.curve(kernel.TwiceAtanh, c.divide(t, c.add(t, scalar(2)))))
}

func lowerMish(c *call) value {
	return c.multiply(c.real(0), c.curve(kernel.Tanh, c.softplus(c.in[0])))
}

func lowerSoftsign(c *call) value { return c.divide(c.real(0), c.add(c.abs(c.in[0]), scalar(1))) }

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}
