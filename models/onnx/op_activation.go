package onnx

import (
	"fmt"

	"reefnode/models/internal/layer"
)

// activation lowers a function that keeps its input's shape.
func activation(f func(dst, x []float32)) func(call) (value, error) {
	return func(c call) (value, error) {
		x, err := c.rows(0)
		if err != nil {
			return value{}, err
		}
		return c.emit(func(dst, x, _ []float32) { f(dst, x) }, x.shape, x.buffer, nil), nil
	}
}

func lowerLeakyRelu(c call) (value, error) {
	alpha := c.float("alpha", 0.01)
	return activation(func(dst, x []float32) { layer.LeakyRelu(dst, x, alpha) })(c)
}

// lowerSoftmax follows a change of meaning: before opset 13 the sum runs over
// the axis and all after it, and from then on over the axis alone.
func lowerSoftmax(c call) (value, error) {
	x, err := c.rows(0)
	if err != nil {
		return value{}, err
	}
	fallback := int64(-1)
	if c.opset < 13 {
		fallback = 1
	}
	axis, err := x.shape.rowAxis(c.int("axis", fallback))
	if err != nil {
		return value{}, err
	}
	width := x.shape[axis:].size()
	if c.opset >= 13 && width != x.shape[axis] {
		return value{}, fmt.Errorf("axis %d is not the last of %v", axis, x.shape)
	}
	return activation(func(dst, x []float32) { layer.Softmax(dst, x, width) })(c)
}
