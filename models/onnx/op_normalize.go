package onnx

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/kernel"
)

const inTraining = "the model was exported in training mode"

// channelwise returns an input of one number for each place of x's second axis,
// shaped to broadcast.
func (c *call) channelwise(i int, x value) value {
	v := c.real(i)
	require(x.rank() > 1, "shape %v has no channels", x)
	require(sameShape(v.axes, x.axes[1:2]), "tensor %q has shape %v, not %v", c.inputs[i], v, x.with(x.axes[1:2]))
	return v.inserted(1, x.rank()-2)
}

// lowerBatchNorm does y = (x − mean)·scale/√(variance + ε) + bias. Unless a layer
// absorbs them, the mean is not folded into the bias, where a large one would cancel.
func lowerBatchNorm(c *call) value {
	c.ignore("momentum")
	require(c.int("training_mode", 0) == 0, inTraining)
	require(!slices.ContainsFunc(c.outputs[1:], func(name string) bool { return name != "" }), "cannot give %d outputs: %s", len(c.outputs), inTraining)
	x := c.real(0)
	variance := c.add(c.channelwise(4, x), scalar(c.float("epsilon", 1e-5)))
	require(!variance.constant || slices.Min(c.numbers(variance)) > 0, "a variance is not positive")
	scale := c.divide(c.channelwise(1, x), c.sqrt(variance))
	return c.fused(kernel.Add, c.fused(kernel.Multiply, c.fused(kernel.Subtract, x, c.channelwise(3, x)), scale), c.channelwise(2, x))
}

// standardized returns (x − mean)/√(variance + ε) along some axes, the mean, and
// the reciprocal of that root.
func (c *call) standardized(x value, axes []int) (y, mean, factor value) {
	c.ignore("stash_type")
	mean = c.mean(x, axes)
	x = c.subtract(x, mean)
	factor = c.divide(scalar(1), c.sqrt(c.add(c.mean(c.multiply(x, x), axes), scalar(c.float("epsilon", 1e-5)))))
	return c.multiply(x, factor), mean, factor
}

func lowerLayerNorm(c *call) value {
	y, mean, factor := c.standardized(c.real(0), tail(c.in[0], c.int("axis", -1)))
	c.more = []value{mean, factor}
	if y = c.multiply(y, c.stretched(c.real(1), y.axes)); c.has(2) {
		y = c.add(y, c.stretched(c.real(2), y.axes))
	}
	return y
}

func lowerInstanceNorm(c *call) value {
	y, _, _ := c.standardized(c.real(0), tail(c.in[0], 2))
	return c.add(c.multiply(y, c.channelwise(1, y)), c.channelwise(2, y))
}

func lowerGroupNorm(c *call) value {
	x, groups := c.rowMajor(c.real(0)), c.int("num_groups", 0)
	each := x.permuted(tail(x, 1)...).count()
	require(groups > 0 && x.axes[1].size%groups == 0, "shape %v does not divide into %d groups", x, groups)
	y, _, _ := c.standardized(x.with(packed(append(x.axes[:1:1], plainAxes(groups, each/groups)...), upTo(3))), []int{2})
	// Until opset 21 the scale and the bias were the group's, not the channel's.
	if y = c.rowMajor(y); c.file.opset >= 21 {
		y = y.with(x.axes)
	}
	return c.rowMajor(c.add(c.multiply(y, c.channelwise(1, y)), c.channelwise(2, y))).with(x.axes)
}

// normalized divides x by a norm, and leaves zeros as they are.
func (c *call) normalized(norm reducer, axis int) value {
	x := c.real(0)
	return c.divide(x, c.each(func(n float64) float64 { return n + truth(n == 0) }, norm(c.compiler, x, []int{across(x, axis)})))
}

func lowerLpNorm(c *call) value {
	p := c.int("p", 2)
	require(p == 1 || p == 2, "p is %d, not 1 or 2", p)
	return c.normalized([]reducer{(*compiler).sumOfSizes, (*compiler).length}[p-1], c.int("axis", -1))
}

func lowerNormalizer(c *call) value {
	norms := map[string]reducer{"MAX": (*compiler).largest, "L1": (*compiler).sumOfSizes, "L2": (*compiler).length}
	return c.normalized(norms[c.choice("norm", "MAX", "L1", "L2")], -1)
}

func lowerScaler(c *call) value {
	x := c.real(0)
	return c.multiply(c.subtract(x, c.stretched(c.floats("offset"), x.axes)), c.stretched(c.floats("scale"), x.axes))
}

// lowerLRN does y = x/(bias + alpha·(mean of x² over nearby channels))^beta.
func lowerLRN(c *call) value {
	x, size := c.real(0), c.int("size", 0)
	require(size > 0 && size <= 64, "size %d is not from 1 to 64", size)
	channels := x.axes[across(x, 1)].size
	before, after := make([]int, x.rank()), make([]int, x.rank())
	before[1], after[1] = (size-1)/2, size/2
	squares := c.padded(c.multiply(x, x), before, after, x.order(), scalar(0))
	sum := squares.sliced(1, 0, channels, 1)
	for i := 1; i < size; i++ {
		sum = c.add(sum, squares.sliced(1, i, channels, 1))
	}
	alpha, beta, bias := float64(c.float("alpha", 1e-4)), float64(c.float("beta", 0.75)), float64(c.float("bias", 1))
	if beta == 0.75 { // as nearly every network has it
		root := c.sqrt(c.mapped(func(dst, x []float32) { vec.Affine(dst, x, float32(alpha)/float32(size), float32(bias)) }, sum))
		return c.divide(x, c.multiply(root, c.sqrt(root)))
	}
	return c.pointwise(func(x, sum, _ float64) float64 { return x / math.Pow(bias+alpha*sum/float64(size), beta) }, x.elem, x, sum)
}
