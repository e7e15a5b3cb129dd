package onnx

import (
	"bufio"
	"fmt"
	"maps"
	"math/bits"
	"slices"
)

// The opsets in which the operators mean what this package takes them to.
const minOpset, maxOpset = 7, 26

// freeBatch stands in for a free batch size in the graph's arithmetic on shapes.
// It is a prime above any real size, so a size that it divides holds the batch.
// A 32-bit processor has room only for a small one, and may refuse a graph that
// computes with a real size of 127.
const freeBatch = 127 + bits.UintSize/64*(maxElements+3-127)

// compiler turns nodes into steps, working out every shape on the way. It
// computes a batch of one row, and follows which axis the other rows would lie
// along, to refuse an operator that works across them.
type compiler struct {
	*selection
	source           *source
	batch            int // as the graph sees it
	allowance, spent int // elements of memory
	values           map[string]value
	weights          map[string]*tensor // that are not yet values
	reads            map[string]int     // uses, less those that fusing has spared
	steps            []step
	bytes            *bufio.Reader // for reading weights
	line             []float32     // likewise
}

func newCompiler(s *selection, from *source, batch, allowance int) *compiler {
	return &compiler{
		selection: s, source: from, batch: batch, allowance: allowance,
		values: map[string]value{}, weights: map[string]*tensor{}, reads: maps.Clone(s.uses),
		bytes: bufio.NewReaderSize(nil, 1<<16),
	}
}

// compile makes a function of rows. If the file fixes the whole input's shape
// and that cannot be done, the whole input is one row.
func compile(s *selection, from *source, allowance int) (*program, error) {
	if s.file.opset < minOpset || s.file.opset > maxOpset {
		return nil, fmt.Errorf("opset %d is not supported, only %d to %d", s.file.opset, minOpset, maxOpset)
	}
	missing := map[string]bool{}
	for _, n := range s.nodes {
		if _, ok := operators[n.op]; !ok {
			missing[n.op] = true
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("unsupported operators %q", slices.Sorted(maps.Keys(missing)))
	}
	var sizes []int
	if err := attempt(func() { sizes = s.inputSizes() }); err != nil {
		return nil, fmt.Errorf("input %q: %w", s.input.name, err)
	}
	var p *program
	try := func(batch int, whole bool) error {
		c := newCompiler(s, from, batch, allowance)
		return attempt(func() { p = c.compile(slices.Clone(sizes), whole) })
	}
	var err error
	switch {
	case sizes[0] == 0:
		err = try(freeBatch, false)
	case len(sizes) == 1 || try(sizes[0], false) != nil:
		err = try(1, true)
	}
	return p, err
}

func (c *compiler) compile(sizes []int, whole bool) *program {
	axes, shapes := plainAxes(sizes...), shapes{in: sizes}
	if !whole {
		axes[0].size, shapes.in = 1, sizes[1:]
	}
	if c.batch > 1 {
		axes[0].within = 1
	}
	in := c.fresh(float32Type, axes, upTo(len(axes)), false)
	c.values[c.input.name] = in
	c.lowerGraph(c.file.initializers, c.nodes)
	var out value
	within(func() { out = c.answer() }, "output %q", c.output.name)
	shapes.out = out.sizes()
	shapes.stacked = c.batch > 1 || !whole && out.rank() > 0 && out.axes[0].size == 1
	return c.link(in.buffer, out.buffer, shapes)
}

func (c *compiler) lowerGraph(initializers []*tensor, nodes []*node) {
	for _, t := range initializers {
		c.requireNew(t.name)
		c.weights[t.name] = t
	}
	for _, n := range c.gated(initializers, nodes) {
		require(len(n.outputs) > 0, "a %q node has no output", n.op)
		op, ok := operators[n.op]
		if !ok {
			op, ok = gatedOperators[n.op]
		}
		require(ok, "unsupported operators [%q]", n.op)
		within(func() { c.lower(op, n) }, "%s node %q", n.op, n.outputs[0])
	}
}

func (c *compiler) answer() value {
	v, p := c.lookUp(c.output.name), c.output
	require(v.items == nil, "is a sequence")
	require(!v.constant, "is not computed from the input")
	require(v.elem.real() && (p.elem.real() || p.elem == 0), "is %v, not float32", p.elem)
	if i := v.rowAxis(); c.batch > 1 {
		require(i == 0 && v.axes[0].within == v.axes[0].size, "shape %v does not start with the batch", v)
	}
	agrees := func(d dim, a axis) bool { return d.size < 1 || a.within > 0 || d.size == int64(a.size) }
	require(p.dims == nil || slices.EqualFunc(p.dims, v.axes, agrees), "is declared with shape %q but computed as %v", p.describe().Shape, v)
	return c.rowMajor(v)
}

func (c *compiler) requireNew(name string) {
	_, known := c.values[name]
	require(!known && c.weights[name] == nil, "%q is defined twice", name)
}

func (c *compiler) lookUp(name string) value {
	v, ok := c.values[name]
	if t := c.weights[name]; !ok {
		require(t != nil, "input %q is not a node's output, a weight or the graph's input", name)
		v = c.tensor(t, name)
		c.values[name] = v
	}
	return v
}

func (c *compiler) lower(op operator, n *node) {
	require(len(n.inputs) >= op.least && len(n.inputs) <= op.most, "cannot take %d inputs", len(n.inputs))
	k := &call{compiler: c, node: n, in: make([]value, len(n.inputs)), read: map[string]bool{}}
	for i, name := range n.inputs {
		if name != "" || i < op.least || op.most == many {
			k.in[i] = c.lookUp(name)
			require(k.in[i].items == nil || n.op == "SequenceAt" && i == 0, "input %q is a sequence", name)
		}
	}
	before := len(c.steps)
	results := append([]value{op.lower(k)}, k.more...)
	require(len(c.steps) <= maxSteps, "the model takes more than %d steps", maxSteps)
	for _, a := range n.attributes {
		require(k.read[a.name], "unsupported attribute %q", a.name)
	}
	for i, name := range n.outputs {
		if name == "" || i > 0 && c.uses[name] == 0 {
			continue
		}
		require(i < len(results), "cannot give %d outputs", len(n.outputs))
		v := results[i]
		require(v.rank() <= maxRank, "shape %v has more than %d axes", v, maxRank)
		bounded(maxElements, v.sizes()...)
		require(v.constant || v.count() > 0, "shape %v is empty", v)
		v.sole = (v.sole || v.steps > before) && c.reads[name] == 1 && len(results) == 1
		c.requireNew(name)
		c.values[name] = k.tainted(v)
	}
}
