package onnx

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// These operators only give a name to numbers that exist, and cost no step.

var errTraining = errors.New("the model was exported in training mode")

func lowerIdentity(c call) (value, error) { return c.input(0), nil }

func lowerDropout(c call) (value, error) {
	if c.has(2) {
		if training := c.input(2).constant; training == nil || !training.isFalse() {
			return value{}, errTraining
		}
	}
	return c.input(0), nil
}

func lowerFlatten(c call) (value, error) {
	x, err := c.rows(0)
	if err != nil {
		return value{}, err
	}
	axis, err := x.shape.rowAxis(c.int("axis", 1))
	if err != nil {
		return value{}, err
	}
	if x.shape[:axis].size() != 1 {
		return value{}, fmt.Errorf("axis %d would split the rows of %v", axis, x.shape)
	}
	return value{buffer: x.buffer, shape: shape{batch, x.shape.size()}}, nil
}

func lowerConstant(c call) (value, error) {
	if len(c.attributes) != 1 {
		return value{}, fmt.Errorf("has %d values, not 1", len(c.attributes))
	}
	a := c.attributes[0]
	t := a.tensor
	switch a.holds {
	case holdsFloat:
		t = &tensor{elem: float32Type, data: protowire.AppendFixed32(nil, math.Float32bits(a.float))}
	case holdsFloats:
		t = &tensor{elem: float32Type, data: a.floats, dims: []int64{int64(len(a.floats) / 4)}}
	}
	if t == nil {
		return value{}, errors.New("has no value")
	}
	return value{constant: t}, nil
}
