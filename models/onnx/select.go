package onnx

import (
	"fmt"
	"slices"
)

const zipMap = "ai.onnx.ml.ZipMap"

// selection is the part of a file that computes its answer.
type selection struct {
	file          *file
	input, output port
	nodes         []*node
	uses          map[string]int // how many times each name is read
}

// selectAnswer takes the first output of real numbers, so passing over a
// classifier's label, and drops the nodes that it does not need.
func selectAnswer(f *file) (*selection, error) {
	first := slices.IndexFunc(f.outputs, func(p port) bool { return p.elem.real() || p.elem == 0 })
	s := &selection{file: f, output: f.outputs[max(first, 0)]}
	s.uses = map[string]int{s.output.name: 1}
	for _, n := range slices.Backward(sorted(f.nodes)) {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return name != "" && s.uses[name] > 0 }) {
			s.nodes = append(s.nodes, n)
			n.eachRead(func(name string) { s.uses[name]++ })
		}
	}
	slices.Reverse(s.nodes)
	// Old exporters list the weights among the inputs too.
	weights := map[string]bool{}
	for _, t := range f.initializers {
		weights[t.name] = true
	}
	inputs := slices.DeleteFunc(slices.Clone(f.inputs), func(p port) bool { return s.uses[p.name] == 0 || weights[p.name] })
	if len(inputs) != 1 {
		var names []string
		for _, p := range inputs {
			names = append(names, p.name)
		}
		return nil, fmt.Errorf("output %q depends on %d inputs %q, not 1", s.output.name, len(inputs), names)
	}
	s.input = inputs[0]
	return s, nil
}

// eachRead visits the names that a node reads, and that its own graphs do.
func (n *node) eachRead(visit func(name string)) {
	for _, name := range n.inputs {
		visit(name)
	}
	for _, a := range n.attributes {
		if a.graph == nil {
			continue
		}
		for _, inner := range a.graph.nodes {
			inner.eachRead(visit)
		}
		for _, p := range a.graph.outputs {
			visit(p.name)
		}
	}
}

// sorted puts each node after those that it reads, and otherwise keeps their
// order. ONNX asks for that, but the usual float16 converter does not do it.
func sorted(nodes []*node) (list []*node) {
	makers, seen := map[string]*node{}, map[*node]bool{nil: true}
	for _, n := range nodes {
		for _, name := range n.outputs {
			makers[name] = n
		}
	}
	delete(makers, "")
	var add func(n *node)
	add = func(n *node) {
		if !seen[n] {
			seen[n] = true
			n.eachRead(func(name string) { add(makers[name]) })
			list = append(list, n)
		}
	}
	for _, n := range nodes {
		add(n)
	}
	return list
}

// inputSizes returns the input's shape, with 0 for a free batch size.
func (s *selection) inputSizes() (sizes []int) {
	p := s.input
	require(p.elem.real(), "is %v, not float32", p.elem)
	for i, d := range p.dims {
		require(d.size > 0 || i == 0 && len(p.dims) > 1, "shape %q is not a batch of rows of fixed size: export it with only the first axis dynamic", p.describe().Shape)
		sizes = append(sizes, int(min(max(d.size, 0), maxElements)))
	}
	require(len(sizes) > 0 && len(sizes) <= maxRank, "must state a shape of 1 to %d axes", maxRank)
	bounded(maxWidth, sizes[1:]...)
	return sizes
}
