package onnx

import "slices"

// These operators only give a name to numbers that exist, and cost no step.

func lowerIdentity(c *call) value { return c.in[0] }

func lowerDropout(c *call) value {
	c.ignore("ratio", "seed")
	require(c.number(2, 0) == 0 || c.number(1, 0.5) == 0, inTraining)
	c.more = []value{c.stretched(numbersOf(boolType, []int{1}), c.in[0].axes)}
	return c.in[0]
}

// lowerZipMap leaves a classifier's probabilities as they are, in the order of its labels.
func lowerZipMap(c *call) value {
	c.ignore("classlabels_int64s", "classlabels_strings")
	return c.real(0)
}

// cast converts the first input. Real numbers are float32 whatever their type is called.
func (c *call) cast(to dataType) value {
	c.ignore("saturate")
	x := c.in[0]
	require(widths[to] > 0, "%v is not supported", to)
	if to.real() {
		to = float32Type
	}
	switch {
	case to == x.elem || !x.constant && to.real():
		x.elem = to
		return x
	case to == boolType:
		return c.pointwise(func(a, _, _ float64) float64 { return truth(a != 0) }, to, x)
	}
	return c.pointwise(func(a, _, _ float64) float64 { return a }, to, x)
}

// lowerIf compiles the branch that a constant chooses. PyTorch writes one to
// squeeze an axis whose size it has not worked out.
func lowerIf(c *call) value {
	c.ignore("then_branch", "else_branch")
	name := "then_branch"
	if c.number(0, 0) == 0 {
		name = "else_branch"
	}
	a, _ := c.attribute(name, holdsGraph)
	require(a.graph != nil && len(a.graph.outputs) == len(c.outputs), "%s does not give %d outputs", name, len(c.outputs))
	c.lowerGraph(a.graph.initializers, a.graph.nodes)
	var results []value
	for _, p := range a.graph.outputs {
		results = append(results, c.lookUp(p.name))
	}
	// A second result, never named, keeps the first from counting as read only once.
	c.more = slices.Concat(results[1:], results[:1])
	return results[0]
}
