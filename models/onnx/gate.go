package onnx

import (
	"encoding/binary"
	"math"
	"slices"

	"reefnode/models/internal/kernel"
)

// gate is some nodes that make a function of x, each read only by the next. It
// is a Sigmoid or a HardSigmoid, or else scale·Clip(x + shift, low, high).
type gate struct {
	x                       string
	nodes                   []*node
	shift, low, high, scale float32 // scale is 0 until the Clip
	closed                  bool    // it has been multiplied by x
}

// gatedOperators are those that gated writes.
var gatedOperators = map[string]operator{
	"GatedSigmoid":     activation(kernel.Logistic.Gated()),
	"GatedHardSigmoid": {1, 1, func(c *call) value { return c.activate(hardSigmoid(c).Gated()) }},
	"GatedAdd": {1, 1, func(c *call) value {
		return c.activate(kernel.Slope(c.float("alpha", 0), c.float("beta", 0), c.float("low", 0), c.float("high", 0)).Gated())
	}},
}

// gated rewrites x times a gate as one node, which a layer can absorb. That is
// how exporters spell SiLU and HardSwish.
func (c *compiler) gated(initializers []*tensor, nodes []*node) []*node {
	scalars := scalarsOf(initializers, nodes)
	open, closed := map[string]gate{}, map[*node]gate{} // by output, and by first node
	for _, n := range nodes {
		if g, ok := extended(open, scalars, n); ok {
			if g.nodes = append(g.nodes, n); g.closed {
				closed[g.nodes[0]] = g
			}
			if c.uses[n.outputs[0]] == 1 {
				open[n.outputs[0]] = g
			}
		}
	}
	var list []*node
	spared := map[*node]bool{}
	for _, n := range nodes {
		if g, ok := closed[n]; ok {
			list = append(list, g.node())
			c.reads[g.x]--
			for _, part := range g.nodes {
				spared[part] = true
			}
		} else if !spared[n] {
			list = append(list, n)
		}
	}
	return list
}

// extended returns the gate that a node begins or continues, if any.
func extended(open map[string]gate, scalars map[string]float32, n *node) (g gate, ok bool) {
	if len(n.outputs) != 1 || len(n.inputs) == 0 || len(n.attributes) > 0 && n.op != "HardSigmoid" && n.op != "Clip" {
		return g, false
	}
	switch first := n.inputs[0]; {
	case n.op == "Clip":
		g, ok = open[first]
		low, high := limitsOf(n, scalars)
		ok = ok && g.nodes[0].op == "Add" && g.scale == 0 && low < high
		g.low, g.high, g.scale = low, high, 1
		return g, ok
	case len(n.inputs) == 1:
		return gate{x: first}, n.op == "Sigmoid" || n.op == "HardSigmoid"
	case len(n.inputs) != 2:
		return g, false
	}
	for i, name := range n.inputs {
		other := n.inputs[1-i]
		number, known := scalars[other]
		switch g, ok = open[name]; {
		case n.op == "Add" && known:
			return gate{x: name, shift: number}, true
		case !ok || g.nodes[0].op == "Add" && g.scale == 0:
		case n.op == "Mul" && other == g.x && !g.closed:
			g.closed = true
			return g, true
		case n.op == "Mul" && known:
			g.scale *= number
			return g, g.scale > 1e-3 && g.scale < 1e3
		case n.op == "Div" && known && i == 0:
			g.scale /= number
			return g, g.scale > 1e-3 && g.scale < 1e3
		}
	}
	return g, false
}

// limitsOf returns a Clip's two limits, or zeros unless both are known. They were
// attributes until opset 11.
func limitsOf(n *node, scalars map[string]float32) (low, high float32) {
	names := n.inputs[1:]
	if len(names) == 0 && len(n.attributes) == 2 {
		names, scalars = []string{"min", "max"}, map[string]float32{}
		for _, a := range n.attributes {
			if a.holds == holdsFloat {
				scalars[a.name] = a.float
			}
		}
	} else if len(names) != 2 || len(n.attributes) > 0 {
		return 0, 0
	}
	low, hasLow := scalars[names[0]]
	high, hasHigh := scalars[names[1]]
	if !hasLow || !hasHigh {
		return 0, 0
	}
	return low, high
}

func (g gate) node() *node {
	first := g.nodes[0]
	n := &node{op: "Gated" + first.op, inputs: []string{g.x}, outputs: g.nodes[len(g.nodes)-1].outputs, attributes: first.attributes}
	if g.scale != 0 {
		for name, v := range map[string]float32{"alpha": 1, "beta": g.shift, "low": g.low, "high": g.high} {
			n.attributes = append(n.attributes, attribute{name: name, holds: holdsFloat, float: g.scale * v})
		}
	}
	return n
}

// scalarsOf returns the constants that are one finite float32, by name.
func scalarsOf(initializers []*tensor, nodes []*node) map[string]float32 {
	scalars := map[string]float32{}
	note := func(name string, t *tensor) {
		if t != nil && t.elem == float32Type && !t.external && len(t.data) == 4 && (len(t.dims) == 0 || slices.Equal(t.dims, []int64{1})) {
			if v := math.Float32frombits(binary.LittleEndian.Uint32(t.data)); v-v == 0 {
				scalars[name] = v
			}
		}
	}
	for _, t := range initializers {
		note(t.name, t)
	}
	for _, n := range nodes {
		if n.op == "Constant" && len(n.attributes) == 1 && len(n.outputs) == 1 {
			note(n.outputs[0], n.attributes[0].tensor)
		}
	}
	return scalars
}
