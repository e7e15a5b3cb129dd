package onnx

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

// product multiplies stacks of matrices.
func (c *call) product(a, b value) value {
	m, n := a.rank()-2, b.rank()-1
	require(a.axes[m+1].within+b.axes[n-1].within == 0, "multiplying %v by %v would mix the rows of a batch", a, b)
	require(a.axes[m+1].size == b.axes[n-1].size, "cannot multiply shapes %v and %v", a, b)
	stack := common(a.with(a.axes[:m]), b.with(b.axes[:n-1]))
	axes := append(slices.Clone(stack), a.axes[m], b.axes[n])
	requireOneBatch(axes)
	dst := c.result(float32Type, axes, upTo(len(axes)), a, b)
	depth, columns := b.axes[n-1].size, b.axes[n].size
	if !a.constant && b.constant && b.count() == depth*columns {
		c.emitDense(dst, c.rowMajor(a), b.with(b.axes[n-1:]))
		dst.sole = true
		return dst
	}
	a = c.rowMajor(c.stretched(a, slices.Concat(stack, a.axes[m:])))
	b = c.rowMajor(c.stretched(b, slices.Concat(stack, b.axes[n-1:])))
	c.spend(axes[len(stack)].size + columns)
	return c.emit(compute.Products(count(stack), axes[len(stack)].size, depth, columns, a.rowStride(), b.rowStride()), dst, a, b)
}

// packing accounts for a packed matrix, whose columns fill whole vectors.
func (c *compiler) packing(depth, columns int) {
	c.spend(bounded(4*maxElements, depth, columns+compute.Line))
}

func (c *call) emitDense(dst, x, w value) {
	depth, columns := w.axes[0].size, w.axes[1].size
	l := c.emitLayer(dst, x, columns)
	l.pack = func() ([]compute.Step, []int) {
		c.packing(depth, columns)
		if x.size == depth && depth*columns >= compute.CompactWeights && c.oneRowAtATime() {
			if largest := c.largestWeights(w, l); slices.Max(largest) < math.MaxFloat32 {
				m := compute.NewCompact(depth, largest)
				c.eachWeight(w, l, m.SetRow, m.SetColumn)
				return []compute.Step{m.Dense(l.Finish)}, nil
			}
		}
		m := &compute.NewMatrices(1, depth, columns)[0]
		c.eachWeight(w, l, m.SetRow, m.SetColumn)
		return []compute.Step{compute.Dense(m, x.size/depth, l.Finish)}, nil
	}
}

// oneRowAtATime says whether some value is too large for a block to hold two rows.
func (c *compiler) oneRowAtATime() bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return 2*s.dst.size > maxBlockElements })
}

// eachWeight passes on a layer's matrix, scaled, by rows or by columns as it lies.
func (c *compiler) eachWeight(w value, l *layer, row, column func(int, []float32)) {
	if !w.lies([]int{0, 1}) {
		c.eachFilter(w.permuted(1, 0), l, column)
		return
	}
	c.eachLine(w, len(l.scale), func(i int, weights []float32) {
		for j, s := range l.scale {
			weights[j] *= s
		}
		row(i, weights)
	})
}

// largestWeights returns the largest size in each column.
func (c *compiler) largestWeights(w value, l *layer) []float32 {
	largest := make([]float32, len(l.scale))
	c.eachWeight(w, l, func(_ int, row []float32) {
		for j, v := range row {
			largest[j] = max(largest[j], v, -v)
		}
	}, func(j int, column []float32) { largest[j] = kernel.Largest(column) })
	return largest
}

// eachFilter passes on the weights of each of a layer's channels, scaled.
func (c *compiler) eachFilter(w value, l *layer, use func(channel int, weights []float32)) {
	c.eachLine(w, w.count()/len(l.scale), func(i int, weights []float32) {
		vec.Affine(weights, weights, l.scale[i], 0)
		use(i, weights)
	})
}

func lowerMatMul(c *call) value {
	a, b := c.real(0), c.real(1)
	require(a.rank() > 0 && b.rank() > 0, "cannot multiply shapes %v and %v", a, b)
	// A vector is a matrix of one row on the left, and of one column on the right.
	left, right := max(2-a.rank(), 0), max(2-b.rank(), 0)
	y := c.product(a.inserted(0, left), b.inserted(1, right))
	return y.without(upTo(y.rank())[y.rank()-1-left : y.rank()-1+right])
}

func lowerGemm(c *call) value {
	operand := func(i int, transposed string) value {
		v := c.real(i)
		require(v.rank() == 2, "shape %v is not a matrix", v)
		if c.int(transposed, 0) != 0 {
			return v.permuted(1, 0)
		}
		return v
	}
	scaled := func(v value, factor float32) value {
		if factor == 1 {
			return v
		}
		return c.fused(kernel.Multiply, v, scalar(factor))
	}
	y, beta := scaled(c.product(operand(0, "transA"), operand(1, "transB")), c.float("alpha", 1)), c.float("beta", 1)
	if !c.has(2) {
		return y
	}
	return c.fused(kernel.Add, y, c.stretched(scaled(c.real(2), beta), y.axes))
}
