package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
)

// reduction lays x out as outer×n×inner, with the given axes in the middle, and
// returns it with a value for the result, in which they have size 1.
func (c *compiler) reduction(x value, axes []int) (laid, dst value, n, inner int) {
	require(x.count() > 0, "shape %v is empty", x)
	reduced := func(i int) bool { return slices.Contains(axes, i) && x.axes[i].size > 1 }
	order := x.order()
	var before, middle, after []int
	for _, i := range order {
		switch {
		case reduced(i):
			middle = append(middle, i)
		case middle == nil:
			before = append(before, i)
		default:
			after = append(after, i)
		}
	}
	order = slices.Concat(before, middle, after)
	kept := x.collapsed(axes)
	return c.arranged(x, order), c.result(x.elem, kept, order, x), x.permuted(middle...).count(), x.permuted(after...).count()
}

func (c *compiler) fold(x value, axes []int, combine func(a, b float64) float64) value {
	x, dst, n, inner := c.reduction(x, axes)
	if dst.whole() {
		compute.Fold(dst.wholes, x.wholes, n, inner, combine)
		return dst
	}
	narrow := func(a, b float32) float32 { return float32(combine(float64(a), float64(b))) }
	return c.emit(compute.Step{Work: 64 * x.size, Run: func(f *compute.Frame) { compute.Fold(f.Dst, f.In[0], n, inner, narrow) }}, dst, x)
}

func (c *compiler) sum(x value, axes []int, factor float32) value {
	if !x.elem.real() {
		require(factor == 1, "cannot average %v", x.elem)
		return c.fold(x, axes, plus)
	}
	x, dst, n, inner := c.reduction(x, axes)
	c.spend(n + inner)
	return c.emit(compute.Sum(dst.size/inner, n, inner, factor), dst, x)
}

func (c *compiler) mean(x value, axes []int) value {
	return c.sum(x, axes, 1/float32(x.permuted(axes...).count()))
}

func (c *compiler) largest(x value, axes []int) value { return c.fold(x, axes, larger) }

func (c *compiler) sumOfSquares(x value, axes []int) value {
	require(x.elem.real(), "cannot take %v", x.elem)
	return c.sum(c.multiply(x, x), axes, 1)
}

func (c *compiler) length(x value, axes []int) value { return c.sqrt(c.sumOfSquares(x, axes)) }

func (c *compiler) sumOfSizes(x value, axes []int) value { return c.sum(c.abs(x), axes, 1) }

type reducer func(c *compiler, x value, axes []int) value

func folding(combine func(a, b float64) float64) reducer {
	return func(c *compiler, x value, axes []int) value { return c.fold(x, axes, combine) }
}

// collapsed returns the shape with some axes of size 1.
func (v value) collapsed(axes []int) []axis {
	kept := slices.Clone(v.axes)
	for _, i := range axes {
		kept[across(v, i)].size = 1
	}
	return kept
}

func reduce(by reducer, ofNothing float64) operator {
	return operator{1, 2, func(c *call) value {
		x, keep := c.in[0], c.int("keepdims", 1) != 0
		axes := places(c.list("axes", 1), x.rank())
		if c.int("noop_with_empty_axes", 0) == 0 && len(axes) == 0 {
			axes = upTo(x.rank())
		}
		if x.count() == 0 {
			x = c.stretched(numbersOf(x.elem, []float64{ofNothing}), x.collapsed(axes))
		}
		if x = by(c.compiler, x, axes); keep {
			return x
		}
		return x.without(axes)
	}}
}

func (v value) without(axes []int) value {
	return v.permuted(slices.DeleteFunc(upTo(v.rank()), func(i int) bool { return slices.Contains(axes, i) })...)
}

func globalPool(by reducer) operator {
	return operator{1, 1, func(c *call) value { return by(c.compiler, c.real(0), tail(c.in[0], 2)) }}
}
