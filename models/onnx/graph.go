package onnx

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Graph writes a model of any operators of opset 13, with a free batch size.
// Values are passed by name, and the first is Input. Nothing is checked: Load
// refuses a graph that does not fit together.
type Graph struct {
	body  message
	names int
}

// Input is the name of a Graph's input.
const Input = "input"

// Attributes are a node's settings: each an int, a float32, a string or an []int.
type Attributes map[string]any

// NewGraph begins a model whose input has the given shape after the batch axis.
func NewGraph(name string, shape ...int) *Graph {
	port := encodePort(Input, float32Type, append([]int{batch}, shape...)...)
	return &Graph{body: message{}.string(graphName, name).bytes(graphInput, port)}
}

func (g *Graph) name(kind string) string {
	g.names++
	return fmt.Sprint(kind, g.names)
}

// Floats adds a constant; with no shape it is a scalar.
func (g *Graph) Floats(values []float32, shape ...int) string {
	name := g.name("weights")
	g.body = g.body.bytes(graphInitializer, encodeTensor(name, values, shape...))
	return name
}

// Node adds an operator, and returns its output.
func (g *Graph) Node(op string, attributes Attributes, inputs ...string) string {
	name := g.name(op)
	n := encodeNode(op, name, inputs...)
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		n = n.bytes(nodeAttribute, encodeAttribute(key, attributes[key]))
	}
	g.body = g.body.bytes(graphNode, n)
	return name
}

// Dense adds a chain of layers, and returns its output.
func (g *Graph) Dense(x string, layers ...Layer) string {
	for _, l := range layers {
		inputs := []string{x, g.Floats(l.Weights, l.In, l.Out)}
		if len(l.Bias) > 0 {
			inputs = append(inputs, g.Floats(l.Bias, l.Out))
		}
		if x = g.Node("Gemm", nil, inputs...); l.Activation != "" {
			x = g.Node(l.Activation, nil, x)
		}
	}
	return x
}

// Encode returns the model that gives output, whose shape after the batch axis
// is stated. The same calls give the same bytes.
func (g *Graph) Encode(output string, shape []int, metadata map[string]string) []byte {
	port := encodePort(output, float32Type, append([]int{batch}, shape...)...)
	return encodeModel(slices.Clone(g.body).bytes(graphOutput, port), writtenOpset, metadata)
}

func encodeAttribute(name string, value any) message {
	m := message{}.string(attributeName, name)
	switch v := value.(type) {
	case int:
		return m.int(attributeInt, v).int(attributeType, holdsInt)
	case float32:
		m = protowire.AppendFixed32(protowire.AppendTag(m, attributeFloat, protowire.Fixed32Type), math.Float32bits(v))
		return m.int(attributeType, holdsFloat)
	case string:
		return m.string(attributeString, v).int(attributeType, holdsString)
	case []int:
		for _, i := range v {
			m = m.int(attributeInts, i)
		}
		return m.int(attributeType, holdsInts)
	}
	panic(fmt.Sprintf("onnx: attribute %q is a %T", name, value))
}
