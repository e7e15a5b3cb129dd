package onnx

import (
	"fmt"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
)

// operator says what a node may carry, and how it becomes steps.
type operator struct {
	required, optional int // numbers of inputs
	attributes         attributes
	lower              func(call) (value, error)
}

// attributes gives the type that each name must hold. Any other is refused: to
// ignore it could change the answer.
type attributes map[string]int64

var operators = map[string]operator{
	"Gemm":   {2, 1, attributes{"alpha": holdsFloat, "beta": holdsFloat, "transA": holdsInt, "transB": holdsInt}, lowerGemm},
	"MatMul": {2, 0, nil, lowerMatMul},

	"Add":                {2, 0, nil, arithmetic(add)},
	"Sub":                {2, 0, nil, arithmetic(subtract)},
	"Mul":                {2, 0, nil, arithmetic(multiply)},
	"Div":                {2, 0, nil, arithmetic(divide)},
	"BatchNormalization": {5, 0, attributes{"epsilon": holdsFloat, "momentum": holdsFloat, "training_mode": holdsInt}, lowerBatchNorm},

	"Relu":      {1, 0, nil, activation(layer.Relu)},
	"Sigmoid":   {1, 0, nil, activation(layer.Sigmoid)},
	"Tanh":      {1, 0, nil, activation(layer.Tanh)},
	"Exp":       {1, 0, nil, activation(vec.Exp)},
	"LeakyRelu": {1, 0, attributes{"alpha": holdsFloat}, lowerLeakyRelu},
	"Softmax":   {1, 0, attributes{"axis": holdsInt}, lowerSoftmax},

	"Identity": {1, 0, nil, lowerIdentity},
	"Dropout":  {1, 2, attributes{"ratio": holdsFloat, "seed": holdsInt}, lowerDropout},
	"Flatten":  {1, 0, attributes{"axis": holdsInt}, lowerFlatten},
	"Constant": {0, 0, attributes{"value": holdsTensor, "value_float": holdsFloat, "value_floats": holdsFloats}, lowerConstant},
}

// call is one node being compiled. Its inputs exist, and its attributes have
// the types that its operator lists.
type call struct {
	*compiler
	*node
}

func (c call) has(input int) bool { return input < len(c.inputs) && c.inputs[input] != "" }

func (c call) input(i int) value { return c.values[c.inputs[i]] }

// rows returns an input that must depend on the graph's input.
func (c call) rows(i int) (value, error) {
	v := c.input(i)
	if v.buffer == nil {
		return v, fmt.Errorf("input %q must not be a constant", c.inputs[i])
	}
	return v, nil
}

// constant returns a copy of an input that must be known at load.
func (c call) constant(i int) ([]float32, shape, error) {
	t := c.input(i).constant
	if t == nil {
		return nil, nil, fmt.Errorf("input %q must be a constant", c.inputs[i])
	}
	data, s, err := t.floats(c.folder)
	if err != nil {
		return nil, nil, fmt.Errorf("tensor %q: %w", c.inputs[i], err)
	}
	c.weights[t] = len(data)
	return data, s, nil
}

// period returns a constant input broadcast to a shape.
func (c call) period(i int, to shape) ([]float32, error) {
	data, from, err := c.constant(i)
	if err != nil {
		return nil, err
	}
	return broadcast(data, from, to)
}

func (c call) attribute(name string, fallback attribute) attribute {
	for _, a := range c.attributes {
		if a.name == name {
			return a
		}
	}
	return fallback
}

func (c call) int(name string, fallback int64) int64 {
	return c.attribute(name, attribute{int: fallback}).int
}

func (c call) float(name string, fallback float32) float32 {
	return c.attribute(name, attribute{float: fallback}).float
}
