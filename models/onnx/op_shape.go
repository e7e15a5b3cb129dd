package onnx

import "slices"

// logical returns an axis's size as the graph sees it.
func (c *compiler) logical(a axis) int {
	if a.within > 0 {
		return bounded(maxInteger, a.size, c.batch)
	}
	return a.size
}

func (c *compiler) logicalSizes(axes []axis) (sizes []int) {
	for _, a := range axes {
		sizes = append(sizes, c.logical(a))
	}
	return sizes
}

func (c *compiler) logicalCount(axes []axis) int {
	return c.logical(axis{size: count(axes), within: value{axes: axes}.rowAxis() + 1})
}

func (c *compiler) sizesOf(list []int, shape ...int) value {
	v := numbersOf(int64Type, list, shape...)
	if c.batch == freeBatch {
		v.taint = holdsBatch
	}
	return v
}

func lowerShape(c *call) value {
	rank := c.in[0].rank()
	from, to := clampIndex(c.int("start", 0), rank, 0, rank), clampIndex(c.int("end", rank), rank, 0, rank)
	list := c.logicalSizes(c.in[0].axes[from:max(from, to)])
	return c.sizesOf(list, len(list))
}

// clampIndex resolves an index, which counts from the end if negative.
func clampIndex(i, size, low, high int) int {
	if i < 0 {
		i += size
	}
	return min(max(i, low), high)
}

// shaped turns sizes as the graph sees them into axes. One holds the batch if
// that is free and divides it, or if it ends up on such an axis of like.
func (c *compiler) shaped(sizes []int, like []axis) []axis {
	require(len(sizes) <= maxRank, "shape %v has more than %d axes", sizes, maxRank)
	axes := plainAxes(sizes...)
	for i, n := range sizes {
		if k := len(like) - len(sizes) + i; k >= 0 && like[k].within > 0 && n == c.logical(like[k]) {
			axes[i] = like[k]
		} else if c.batch > 1 && (n == c.batch && (i == 0 || c.batch == freeBatch)) {
			axes[i] = axis{size: 1, within: 1}
		}
	}
	requireOneBatch(axes)
	bounded(maxElements, value{axes: axes}.sizes()...)
	return axes
}

// reshaped gives v new sizes, as the graph sees them. The batch is on whichever
// axis now takes in the same stretch of the row-major order.
func (c *compiler) reshaped(v value, sizes []int) value {
	require(len(sizes) <= maxRank && bounded(maxInteger, sizes...) == c.logicalCount(v.axes), "cannot reshape %v to %v", v, sizes)
	axes := plainAxes(sizes...)
	if i := v.rowAxis(); i >= 0 {
		require(v.count() > 0, "shape %v is empty", v)
		inner, k := v.axes[i].within*count(v.axes[i+1:]), len(sizes)-1
		for ; k > 0 && inner%sizes[k] == 0; k-- {
			inner /= sizes[k]
		}
		require(sizes[k]%(inner*c.batch) == 0, "reshaping %v to %v would split the rows of a batch", v, sizes)
		axes[k] = axis{size: sizes[k] / c.batch, within: inner}
	}
	if restrided(v.axes, axes) {
		return v.with(axes)
	}
	return c.rowMajor(v).with(packed(axes, upTo(len(axes))))
}

// restrided sets the strides of to so that it counts through the same elements as
// from, if that can be done.
func restrided(from, to []axis) bool {
	from = slices.DeleteFunc(slices.Clone(from), func(a axis) bool { return a.size == 1 })
	if count(from) == 0 {
		return false
	}
	left, stride := 1, 0 // of the run of elements being shared out
	for i := len(to) - 1; i >= 0; i-- {
		for left%to[i].size != 0 {
			next := from[len(from)-1]
			if from = from[:len(from)-1]; left == 1 {
				stride = next.stride
			} else if next.stride != left*stride {
				return false
			}
			left *= next.size
		}
		to[i].stride, stride, left = stride, stride*to[i].size, left/to[i].size
	}
	return true
}

func lowerReshape(c *call) value {
	x, sizes, keepsZero := c.in[0], c.list("", 1), c.int("allowzero", 0) != 0
	for i, n := range sizes {
		if n == 0 && !keepsZero && i < x.rank() {
			sizes[i] = c.logical(x.axes[i])
		}
	}
	if free := slices.Index(sizes, -1); free >= 0 {
		sizes[free] = 1
		sizes[free] = c.logicalCount(x.axes) / max(1, bounded(maxInteger, sizes...))
	}
	return c.reshaped(x, sizes)
}

func lowerFlatten(c *call) value {
	x, i := c.in[0], c.int("axis", 1)
	if i != x.rank() {
		i = place(i, x.rank())
	}
	return c.reshaped(x, []int{c.logicalCount(x.axes[:i]), c.logicalCount(x.axes[i:])})
}

func lowerSqueeze(c *call) value {
	x := c.in[0]
	axes := places(c.list("axes", 1), x.rank())
	if len(axes) == 0 {
		axes = slices.DeleteFunc(upTo(x.rank()), func(i int) bool { return c.logical(x.axes[i]) != 1 })
	}
	for _, i := range axes {
		require(c.logical(x.axes[i]) == 1, "axis %d of %v is not of size 1", i, x)
	}
	return x.without(axes)
}

func lowerUnsqueeze(c *call) value {
	x, list := c.in[0], c.list("axes", 1)
	require(len(list) <= maxRank, "adds more than %d axes", maxRank)
	for _, i := range slices.Sorted(slices.Values(places(list, x.rank()+len(list)))) {
		x = x.inserted(i, 1)
	}
	return x
}

func lowerTranspose(c *call) value {
	x, order := c.in[0], c.ints("perm")
	if order == nil {
		order = upTo(x.rank())
		slices.Reverse(order)
	}
	require(len(order) == x.rank(), "order %v does not fit shape %v", order, x)
	return x.permuted(places(order, x.rank())...)
}

func lowerExpand(c *call) value {
	x := c.in[0]
	return c.stretched(x, common(x, value{axes: c.shaped(c.list("", 1), x.axes)}))
}

func lowerTile(c *call) value {
	x, repeats := c.in[0], c.list("", 1)
	require(len(repeats) == x.rank(), "repeats %v do not fit shape %v", repeats, x)
	for i, a := range c.shaped(repeats, nil) {
		if x.axes[i].size == 1 && x.axes[i].within == 0 && (a.within == 0 || x.rowAxis() < 0) {
			x = x.with(slices.Concat(x.axes[:i], []axis{a}, x.axes[i+1:]))
		} else if repeats[i] != 1 {
			c.spend(2 * bounded(maxWidth, x.axes[i].size, repeats[i]))
			x = c.picked(x, across(x, i), slices.Repeat(upTo(x.axes[i].size), repeats[i]))
		}
	}
	return x
}
