package onnx

import (
	"slices"

	"reefnode/models/internal/compute"
)

// step is an operation with its buffers. One that is still a layer has no Run.
type step struct {
	compute.Step
	dst   *buffer
	in    [3]*buffer
	layer *layer
}

// fresh returns a new value that lies in an order.
func (c *compiler) fresh(elem dataType, axes []axis, order []int, constant bool) value {
	v := value{elem: elem, axes: packed(axes, order)}
	if !constant {
		v.buffer = &buffer{size: bounded(maxWidth, v.sizes()...)}
		require(v.size > 0, "shape %v is empty", v)
		require(elem.real() || elem == boolType, "only real numbers can be computed from the input, not %v", elem)
		return v
	}
	v.buffer = &buffer{size: bounded(maxElements, v.sizes()...), constant: true}
	if c.spend(2 * v.size); elem.real() {
		v.reals = make([]float32, v.size)
	} else {
		v.wholes = make([]float64, v.size)
	}
	return v
}

// result returns a new value, which is a constant if the inputs all are.
func (c *compiler) result(elem dataType, axes []axis, order []int, in ...value) value {
	v := c.fresh(elem, axes, order, !slices.ContainsFunc(in, func(v value) bool { return !v.constant }))
	for _, x := range in {
		if v.constant {
			v.taint = max(v.taint, x.taint)
		}
	}
	return v
}

// whole says whether a value's numbers are in wholes, where no step can work.
func (v value) whole() bool { return v.constant && !v.elem.real() }

// emit appends a step, or runs it now if its result is a constant.
func (c *compiler) emit(s compute.Step, dst value, in ...value) value {
	next, now := step{Step: s, dst: dst.buffer}, compute.Frame{Rows: 1, Parts: 1, Dst: dst.reals}
	for i, v := range in {
		if next.in[i] = v.buffer; v.constant {
			now.In[i] = c.held(v.buffer)
		}
		if !dst.constant {
			c.requireUntainted(v)
		}
	}
	if dst.constant {
		c.spend(s.Work / 256) // for the time, so that folding ends
		s.Run(&now)
		return dst
	}
	c.steps = append(c.steps, next)
	dst.steps = len(c.steps)
	return dst
}

// walk goes through values of one shape together.
func walk(values ...value) (w compute.Walk, start [3]int) {
	var rows [3]int
	loops := make([]compute.Loop, values[0].rank())
	for k, v := range values {
		rows[k], start[k] = v.rowStride(), v.start
		for i, a := range v.axes {
			loops[i].Size, loops[i].Strides[k] = a.size, a.stride
		}
	}
	return compute.NewWalk(rows, loops), start
}

// assign copies src into a view of the same shape.
func (c *compiler) assign(dst, src value) value {
	if dst.count() == 0 {
		return dst
	}
	w, start := walk(dst, src)
	if dst.whole() {
		compute.Move(w, &compute.Frame{Rows: 1, Parts: 1}, start, dst.wholes, src.wholes)
		return dst
	}
	return c.emit(compute.Copy(w, start), dst, src)
}

// arranged returns v as the whole of a buffer, in an order; it copies if it must.
func (c *compiler) arranged(v value, order []int) value {
	if v.lies(order) {
		return v.with(packed(v.axes, order))
	}
	return c.assign(c.result(v.elem, v.axes, order, v), v)
}

func (c *compiler) rowMajor(v value) value { return c.arranged(v, upTo(v.rank())) }

// dense is arranged in whichever order v is nearest to.
func (c *compiler) dense(v value) value { return c.arranged(v, v.order()) }

// common returns the shape that values broadcast to, by NumPy's rule.
func common(values ...value) []axis {
	var axes []axis
	for k, v := range values {
		axes = value{axes: axes}.inserted(0, max(0, v.rank()-len(axes))).axes
		for i, a := range v.axes {
			to := &axes[len(axes)-v.rank()+i]
			if a.stride = 0; *to == (axis{size: 1}) {
				*to = a
			}
			require(a == *to || a == axis{size: 1}, "shapes %v and %v do not broadcast", values[max(k-1, 0)], v)
		}
	}
	requireOneBatch(axes)
	return axes
}

func requireOneBatch(axes []axis) {
	v := value{axes: axes}
	require(v.with(axes[v.rowAxis()+1:]).rowAxis() < 0, "shape %v would mix the rows of a batch", v)
}

// stretched broadcasts v to a shape.
func (c *compiler) stretched(v value, to []axis) value {
	goal := value{axes: to}
	require(sameShape(common(goal, v), to), "shape %v does not broadcast to %v", v, goal)
	v = v.inserted(0, len(to)-v.rank())
	for i, a := range to {
		if v.axes[i].within = a.within; v.axes[i].size != a.size {
			v.axes[i].size, v.axes[i].stride = a.size, 0
		}
	}
	return v
}

func sameShape(a, b []axis) bool {
	return slices.EqualFunc(a, b, func(a, b axis) bool { return a.size == b.size && a.within == b.within })
}
