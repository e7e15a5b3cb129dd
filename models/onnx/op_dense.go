package onnx

import (
	"errors"
	"fmt"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
)

// dense is y = x·W + bias along the last axis of x.
type dense struct{ weights, bias []float32 }

func (d dense) run(dst, x, _ []float32) { layer.Dense(dst, x, d.weights, d.bias) }

// newDense checks a node's first two inputs, and returns their product with no
// bias, and its shape.
func newDense(c call, transposed bool) (dense, shape, error) {
	x, err := c.rows(0)
	if err != nil {
		return dense{}, nil, err
	}
	w, ws, err := c.constant(1)
	if err != nil {
		return dense{}, nil, err
	}
	if transposed && len(ws) == 2 {
		w, ws = layer.Transpose(make([]float32, len(w)), w, ws[1]), shape{ws[1], ws[0]}
	}
	last := len(x.shape) - 1
	if len(ws) != 2 || ws[0] != x.shape[last] {
		return dense{}, nil, fmt.Errorf("cannot multiply shapes %v and %v", x.shape, ws)
	}
	s := append(slices.Clone(x.shape[:last]), ws[1])
	if ws[1] > maxWidth/s[:last].size() {
		return dense{}, nil, fmt.Errorf("a row of %v has more than %d elements", s, maxWidth)
	}
	return dense{weights: w, bias: make([]float32, ws[1])}, s, nil
}

func lowerMatMul(c call) (value, error) {
	d, s, err := newDense(c, false)
	if err != nil {
		return value{}, err
	}
	return c.emit(d.run, s, c.input(0).buffer, nil), nil
}

// lowerGemm folds alpha and beta into the constants of y = alpha·x·W + beta·C.
func lowerGemm(c call) (value, error) {
	if c.int("transA", 0) != 0 {
		return value{}, errors.New("transA would mix the rows of a batch")
	}
	d, s, err := newDense(c, c.int("transB", 0) != 0)
	if err != nil {
		return value{}, err
	}
	if len(s) != 2 {
		return value{}, fmt.Errorf("shape %v is not a matrix", c.input(0).shape)
	}
	vec.Affine(d.weights, d.weights, c.float("alpha", 1), 0)
	if c.has(2) {
		bias, err := c.period(2, s)
		if err != nil {
			return value{}, err
		}
		beta := c.float("beta", 1)
		for i := range d.bias {
			d.bias[i] = beta * bias[i%len(bias)]
		}
	}
	return c.emit(d.run, s, c.input(0).buffer, nil), nil
}
