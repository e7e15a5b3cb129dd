package onnx

import (
	"math"
	"slices"
)

func lowerSlice(c *call) value {
	x, starts, ends, axes, steps := c.in[0], c.list("starts", 1), c.list("ends", 2), c.list("axes", 3), c.list("", 4)
	if axes == nil {
		axes = upTo(len(starts))
	}
	if steps == nil {
		steps = slices.Repeat([]int{1}, len(starts))
	}
	require(len(ends) == len(starts) && len(axes) == len(starts) && len(steps) == len(starts), "the lists differ in length")
	for k, i := range places(axes, x.rank()) {
		size, step := x.axes[i].size, steps[k]
		if x.axes[i].within > 0 && starts[k] == 0 && step == 1 && (ends[k] >= c.logical(x.axes[i]) || ends[k] >= maxElements && !c.fromBatch(ends[k])) {
			continue // all of the batch
		}
		across(x, i)
		require(!c.fromBatch(starts[k]) && !c.fromBatch(ends[k]) && !c.fromBatch(step), batchSized)
		require(step != 0, "a step is 0")
		first, n := clampIndex(starts[k], size, 0, size), 0
		if step > 0 {
			n = (clampIndex(ends[k], size, 0, size) - first + step - 1) / step
		} else {
			first = min(first, size-1)
			n = (clampIndex(ends[k], size, -1, size-1) - first + step + 1) / step
		}
		x = x.sliced(i, first, max(n, 0), step)
	}
	return x
}

// fromBatch says whether a number among the node's inputs may come from a free
// batch size. The largest integers only mark an open end.
func (c *call) fromBatch(n int) bool {
	n = max(n, -n)
	return n >= freeBatch/4 && n < maxInteger && n != math.MaxInt32 && slices.ContainsFunc(c.in[1:], func(v value) bool { return v.taint != untainted })
}

func lowerSplit(c *call) value {
	x, sizes, parts := c.in[0], c.list("split", 1), len(c.outputs)
	i := across(x, c.int("axis", 0))
	require(c.int("num_outputs", parts) == parts, "num_outputs is not %d", parts)
	if size := x.axes[i].size; sizes == nil {
		each := (size + parts - 1) / parts
		sizes = append(slices.Repeat([]int{each}, parts-1), size-each*(parts-1))
	}
	require(len(sizes) == parts, "sizes %v do not give %d outputs", sizes, parts)
	results := x.divided(i, sizes)
	c.more = results[1:]
	return results[0]
}

func (v value) divided(i int, sizes []int) (parts []value) {
	at := 0
	for _, n := range sizes {
		require(n >= 0 && n <= v.axes[i].size-at, "sizes %v do not divide shape %v", sizes, v)
		parts, at = append(parts, v.sliced(i, at, n, 1)), at+n
	}
	require(at == v.axes[i].size, "sizes %v do not divide shape %v", sizes, v)
	return parts
}

// lowerSplitToSequence gives a list that only SequenceAt can read. PyTorch
// writes chunk and unbind so, when told not to optimise.
func lowerSplitToSequence(c *call) value {
	x, sizes, drops := c.in[0], c.list("", 1), c.int("keepdims", 1) == 0 && !c.has(1)
	i := across(x, c.int("axis", 0))
	if size := x.axes[i].size; !c.has(1) || c.in[1].rank() == 0 {
		each := tame(c.number(1, 1))
		require(each > 0 && size > 0 && size/each < many, "cannot cut shape %v into parts of %d", x, each)
		sizes = append(slices.Repeat([]int{each}, (size-1)/each), (size-1)%each+1)
	}
	x.items = x.divided(i, sizes)
	require(len(x.items) > 0, "shape %v is empty", x)
	for k, part := range x.items {
		if x.items[k].sole = false; drops {
			x.items[k].axes = part.dropped(i).axes
		}
	}
	return x
}

func lowerSequenceAt(c *call) value {
	return c.in[0].items[place(tame(c.number(1, 0)), len(c.in[0].items))]
}

func lowerConcat(c *call) value {
	c.requireSameType(0)
	i := across(c.in[0], c.int("axis", 0))
	axes, order := slices.Clone(c.in[0].axes), upTo(c.in[0].rank())
	axes[i].size = 0
	longest := 0
	for _, v := range c.in {
		require(v.rank() == len(axes) && sameShape(v.dropped(across(v, i)).axes, c.in[0].dropped(i).axes), "shapes %v and %v do not join", c.in[0], v)
		if axes[i].size += v.axes[i].size; !v.constant && v.count() > longest {
			order, longest = v.order(), v.count()
		}
	}
	dst, at := c.result(c.in[0].elem, axes, order, c.in...), 0
	for _, v := range c.in {
		c.assign(dst.sliced(i, at, v.axes[i].size, 1), v)
		at += v.axes[i].size
	}
	return dst
}
