package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
)

// picked returns the listed places of an axis.
func (c *compiler) picked(x value, i int, list []int) value {
	x = c.dense(x)
	order, axes, n := x.order(), slices.Clone(x.axes), x.axes[i].size
	axes[i].size = len(list)
	dst, inner := c.result(x.elem, axes, order, x), x.permuted(order[slices.Index(order, i)+1:]...).count()
	if dst.whole() {
		compute.Pick(dst.wholes, x.wholes, list, n, inner)
		return dst
	}
	return c.emit(compute.Step{Work: 32 * dst.size, Run: func(f *compute.Frame) { compute.Pick(f.Dst, f.In[0], list, n, inner) }}, dst, x)
}

func lowerGather(c *call) value { return c.gather(c.int("axis", 0)) }

func (c *call) gather(i int) value {
	x, list := c.in[0], slices.Clone(c.list("", 1))
	i = across(x, i)
	c.requireUntainted(c.in[1])
	for k, n := range list {
		list[k] = resolved(x, i, n)
	}
	if len(list) == 1 {
		x = x.sliced(i, list[0], 1, 1)
	} else {
		x = c.picked(x, i, list)
	}
	indices := packed(c.in[1].axes, upTo(c.in[1].rank()))
	for k := range indices {
		indices[k].stride *= x.axes[i].stride
	}
	return x.with(slices.Concat(x.axes[:i], indices, x.axes[i+1:]))
}

// lowerGatherND joins the indexed axes into one, and picks from that. PyTorch
// writes adaptive pooling so, when the sizes do not divide.
func lowerGatherND(c *call) value {
	x, list, shared := c.in[0], c.list("", 1), c.int("batch_dims", 0)
	c.requireUntainted(c.in[1])
	sizes := c.in[1].sizes()
	last := len(sizes) - 1
	require(len(list) > 0 && shared >= 0 && shared <= last && shared+sizes[last] <= x.rank() && slices.Equal(sizes[:shared], x.sizes()[:shared]),
		"indices of shape %v do not fit shape %v", c.in[1], x)
	indexed, rest := x.axes[:shared+sizes[last]], c.logicalSizes(x.axes[shared+sizes[last]:])
	for i := range indexed {
		across(x, i)
	}
	flat := make([]int, len(list)/sizes[last])
	for k := range flat {
		flat[k] = k / (len(flat) / count(indexed[:shared]))
		for i, n := range list[k*sizes[last]:][:sizes[last]] {
			flat[k] = flat[k]*indexed[shared+i].size + resolved(x, shared+i, n)
		}
	}
	x = c.picked(c.reshaped(x, append([]int{count(indexed)}, rest...)), 0, flat)
	return c.reshaped(x, append(sizes[:last], rest...))
}

// resolved checks an index along an axis, which counts from the end if negative.
func resolved(x value, i, index int) int {
	size := x.axes[i].size
	require(index >= -size && index < size, "index %d is outside axis %d of %v", index, i, x)
	return (index + size) % size
}
