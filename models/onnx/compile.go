package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The opsets in which the operators mean what this package takes them to.
const minOpset, maxOpset = 9, 26

// value is what a name in the graph stands for: a constant, or rows in a buffer.
type value struct {
	constant *tensor
	buffer   *buffer
	shape    shape // of the rows; it starts with batch
}

// compiler turns nodes into steps, working out every shape on the way.
type compiler struct {
	opset   int64
	folder  *folder
	values  map[string]value
	steps   []step
	weights map[*tensor]int // how many numbers each constant in use holds
}

func compile(f *file, folder *folder) (*Model, error) {
	if f.opset < minOpset || f.opset > maxOpset {
		return nil, fmt.Errorf("opset %d is not supported, only %d to %d", f.opset, minOpset, maxOpset)
	}
	nodes, needed := prune(f)
	if err := checkOperators(nodes); err != nil {
		return nil, err
	}
	c := &compiler{opset: f.opset, folder: folder, values: map[string]value{}, weights: map[*tensor]int{}}
	for _, t := range f.initializers {
		if err := c.define(t.name, value{constant: t}); err != nil {
			return nil, err
		}
	}
	// Old exporters list the weights among the inputs too.
	inputs := slices.DeleteFunc(slices.Clone(f.inputs), func(p port) bool {
		return !needed[p.name] || c.values[p.name].constant != nil
	})
	if len(inputs) != 1 {
		return nil, fmt.Errorf("output %q depends on %d inputs, not 1", f.outputs[0].name, len(inputs))
	}
	in, err := inputValue(inputs[0])
	if err != nil {
		return nil, fmt.Errorf("input %q: %w", inputs[0].name, err)
	}
	c.values[inputs[0].name] = in
	for _, n := range nodes {
		if err := c.lower(n); err != nil {
			return nil, fmt.Errorf("%s node %q: %w", n.op, n.outputs[0], err)
		}
	}
	out := c.values[f.outputs[0].name]
	if err := checkOutput(f.outputs[0], out); err != nil {
		return nil, fmt.Errorf("output %q: %w", f.outputs[0].name, err)
	}
	return &Model{
		program: newProgram(c.steps, in.buffer, out.buffer),
		inShape: in.shape[1:], outShape: out.shape[1:],
		description: describe(f, inputs[0], nodes, c.weights),
	}, nil
}

// prune returns the nodes that the first output needs, and the names they read.
func prune(f *file) ([]*node, map[string]bool) {
	needed := map[string]bool{f.outputs[0].name: true}
	var nodes []*node
	for _, n := range slices.Backward(f.nodes) {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return name != "" && needed[name] }) {
			nodes = append(nodes, n)
			for _, name := range n.inputs {
				needed[name] = true
			}
		}
	}
	slices.Reverse(nodes)
	return nodes, needed
}

// checkOperators names all that are missing, not just the first.
func checkOperators(nodes []*node) error {
	missing := map[string]bool{}
	for _, n := range nodes {
		if _, ok := operators[n.op]; !ok {
			missing[n.op] = true
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("unsupported operators %q: only dense networks can be run", slices.Sorted(maps.Keys(missing)))
	}
	return nil
}

func inputValue(p port) (value, error) {
	if p.elem != float32Type {
		return value{}, fmt.Errorf("is %v, not float32", p.elem)
	}
	var dims []int64
	for _, d := range p.dims {
		dims = append(dims, d.size)
	}
	if len(dims) < 2 || slices.Min(dims[1:]) < 1 {
		return value{}, fmt.Errorf("shape %q is not a batch of rows of fixed size", p.describe().Shape)
	}
	row, err := newShape(dims[1:], maxWidth)
	if err != nil {
		return value{}, err
	}
	return value{buffer: &buffer{width: row.size()}, shape: append(shape{batch}, row...)}, nil
}

func checkOutput(p port, v value) error {
	if v.buffer == nil {
		return errors.New("is not computed from the input")
	}
	if p.elem != float32Type {
		return fmt.Errorf("is %v, not float32", p.elem)
	}
	agrees := func(d dim, size int) bool { return d.size < 1 || size == batch || d.size == int64(size) }
	if p.dims != nil && !slices.EqualFunc(p.dims, v.shape, agrees) {
		return fmt.Errorf("is declared with shape %q but computed as %v", p.describe().Shape, v.shape)
	}
	return nil
}

func (c *compiler) define(name string, v value) error {
	if _, ok := c.values[name]; ok {
		return fmt.Errorf("%q is defined twice", name)
	}
	c.values[name] = v
	return nil
}

func (c *compiler) lower(n *node) error {
	op := operators[n.op]
	if len(n.inputs) < op.required || len(n.inputs) > op.required+op.optional {
		return fmt.Errorf("cannot take %d inputs", len(n.inputs))
	}
	// Dropout's mask is harmless; extra outputs elsewhere ask for training.
	if n.op != "Dropout" && cmp.Or(n.outputs[1:]...) != "" {
		return fmt.Errorf("cannot give %d outputs", len(n.outputs))
	}
	for _, a := range n.attributes {
		if holds, ok := op.attributes[a.name]; !ok || holds != a.holds {
			return fmt.Errorf("unsupported attribute %q", a.name)
		}
	}
	for i, name := range n.inputs {
		if _, ok := c.values[name]; name != "" && !ok || name == "" && i < op.required {
			return fmt.Errorf("input %q is not the first output of an earlier node, a weight or the graph's input", name)
		}
	}
	v, err := op.lower(call{c, n})
	if err != nil {
		return err
	}
	return c.define(n.outputs[0], v)
}

// emit appends a step that computes rows of the given shape from x and, unless
// it is nil, y.
func (c *compiler) emit(run kernel, s shape, x, y *buffer) value {
	dst := &buffer{width: s.size()}
	c.steps = append(c.steps, step{run: run, dst: dst, x: x, y: y})
	return value{buffer: dst, shape: s}
}
