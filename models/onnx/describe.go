package onnx

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// Description is what a model says about itself. Operators and Parameters count
// only what the answer needs.
type Description struct {
	Name       string         `json:"name"`
	Opset      int            `json:"opset"`
	Producer   string         `json:"producer"`
	Inputs     []Port         `json:"inputs"`
	Outputs    []Port         `json:"outputs"`
	Operators  map[string]int `json:"operators"`
	Parameters int            `json:"parameters"`
	// Classes are the labels of a scikit-learn classifier, in its output's order.
	Classes  []string          `json:"classes,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

// Port is an input or output as the file declares it.
type Port struct {
	Name string `json:"name"`
	// Shape has, for each axis, its size, or else its name, or else "?".
	Shape []string `json:"shape"`
}

// Describe returns a description that the caller may change.
func (m *Model) Describe() Description {
	d := m.description
	d.Inputs, d.Outputs = clonePorts(d.Inputs), clonePorts(d.Outputs)
	d.Operators, d.Metadata = maps.Clone(d.Operators), maps.Clone(d.Metadata)
	d.Classes = slices.Clone(d.Classes)
	return d
}

func clonePorts(ports []Port) []Port {
	clones := make([]Port, len(ports))
	for i, p := range ports {
		clones[i] = Port{p.Name, slices.Clone(p.Shape)}
	}
	return clones
}

func describe(s *selection) Description {
	f := s.file
	d := Description{
		Name: f.name, Opset: int(f.opset), Producer: f.producer, Metadata: f.metadata,
		Inputs: []Port{s.input.describe()}, Operators: map[string]int{},
	}
	for _, p := range f.outputs {
		d.Outputs = append(d.Outputs, p.describe())
	}
	for _, n := range s.nodes {
		d.Operators[n.op]++
		for _, a := range n.attributes {
			if n.op == zipMap {
				d.Classes = append(d.Classes, a.texts...)
				for _, label := range a.ints {
					d.Classes = append(d.Classes, strconv.FormatInt(label, 10))
				}
			}
		}
	}
	for _, t := range f.initializers {
		if size, err := t.size(); err == nil && s.uses[t.name] > 0 && t.elem.real() {
			d.Parameters += size
		}
	}
	return d
}

func (p port) describe() Port {
	axes := make([]string, len(p.dims))
	for i, d := range p.dims {
		if axes[i] = cmp.Or(d.name, "?"); d.size > 0 {
			axes[i] = strconv.FormatInt(d.size, 10)
		}
	}
	return Port{p.name, axes}
}
