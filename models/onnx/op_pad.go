package onnx

import "slices"

// padded returns x amid a constant, lying in an order.
func (c *compiler) padded(x value, before, after, order []int, fill value) value {
	axes := slices.Clone(x.axes)
	for i := range axes {
		axes[i].size += before[i] + after[i]
	}
	if sameShape(axes, x.axes) {
		return c.arranged(x, order)
	}
	dst := c.result(x.elem, axes, order, x)
	inside := dst
	for _, i := range order {
		for _, margin := range []value{inside.sliced(i, 0, before[i], 1), inside.sliced(i, axes[i].size-after[i], after[i], 1)} {
			c.assign(margin, c.stretched(fill, margin.axes))
		}
		inside = inside.sliced(i, before[i], x.axes[i].size, 1)
	}
	c.assign(inside, x)
	return dst
}

func lowerPad(c *call) value {
	x, pads, axes := c.in[0], c.list("pads", 1), c.list("", 3)
	if axes == nil {
		axes = upTo(x.rank())
	}
	require(len(pads) == 2*len(axes), "pads %v do not fit shape %v", pads, x)
	mode, fill := c.choice("mode", "constant", "reflect", "edge", "wrap"), c.number(2, float64(c.float("value", 0)))
	before, after := make([]int, x.rank()), make([]int, x.rank())
	for k, i := range places(axes, x.rank()) {
		if left, right := pads[k], pads[len(axes)+k]; left != 0 || right != 0 {
			kept := x.axes[across(x, i)].size + min(left, 0) + min(right, 0)
			require(kept > 0 && max(left, right) < maxWidth, "pads %v do not fit shape %v", pads, x)
			x, before[i], after[i] = x.sliced(i, max(-left, 0), kept, 1), max(left, 0), max(right, 0)
		}
	}
	if mode == "constant" {
		return c.padded(x, before, after, x.order(), numbersOf(x.elem, []float64{fill}))
	}
	for i := range before {
		if size := x.axes[i].size; before[i]+after[i] > 0 {
			c.spend(2 * (before[i] + size + after[i]))
			list := make([]int, before[i]+size+after[i])
			for k := range list {
				list[k] = beyond(k-before[i], size, mode)
			}
			x = c.picked(x, i, list)
		}
	}
	return x
}

// beyond returns the place on an axis that stands for one past its ends.
func beyond(i, size int, mode string) int {
	switch period := 2*size - 2; {
	case mode == "wrap":
		return (i%size + size) % size
	case mode == "reflect" && size > 1:
		i = max(i, -i) % period
		return min(i, period-i)
	}
	return min(max(i, 0), size-1)
}
