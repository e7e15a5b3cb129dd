package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

func add(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

func subtract(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] - y[i]
	}
}

func multiply(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func divide(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

// arithmetic lowers an operator on two values of one shape, or on a value and
// a constant in either order.
func arithmetic(op kernel) func(call) (value, error) {
	return func(c call) (value, error) {
		x, y := c.input(0), c.input(1)
		if x.buffer != nil && y.buffer != nil {
			if !slices.Equal(x.shape, y.shape) {
				return value{}, fmt.Errorf("shapes %v and %v differ", x.shape, y.shape)
			}
			return c.emit(op, x.shape, x.buffer, y.buffer), nil
		}
		constant, ordered := 1, op
		if x.buffer == nil {
			constant, ordered = 0, func(dst, x, y []float32) { op(dst, y, x) }
		}
		rows, err := c.rows(1 - constant)
		if err != nil {
			return value{}, err
		}
		period, err := c.period(constant, rows.shape)
		if err != nil {
			return value{}, err
		}
		return c.emitPeriodic(ordered, rows, period), nil
	}
}

// emitPeriodic applies op to x and a constant that repeats.
func (c *compiler) emitPeriodic(op kernel, x value, period []float32) value {
	const shortest = 64 // elements worth a call
	period = slices.Repeat(period, 1+shortest/len(period))
	return c.emit(func(dst, x, _ []float32) {
		for i := 0; i < len(dst); i += len(period) {
			n := min(len(period), len(dst)-i)
			op(dst[i:i+n], x[i:i+n], period[:n])
		}
	}, x.shape, x.buffer, nil)
}

// lowerBatchNorm does y = (x − mean)·scale/√(variance + ε) + bias for each
// channel. The mean is not folded into the bias, where a large one would cancel.
func lowerBatchNorm(c call) (value, error) {
	if c.int("training_mode", 0) != 0 {
		return value{}, errTraining
	}
	x, err := c.rows(0)
	if err != nil {
		return value{}, err
	}
	channels := slices.Repeat(shape{1}, len(x.shape)-1)
	channels[0] = x.shape[1]
	var constants [4][]float32
	for i := range constants {
		data, s, err := c.constant(1 + i)
		if err != nil {
			return value{}, err
		}
		if !slices.Equal(s, channels[:1]) {
			return value{}, fmt.Errorf("tensor %q has shape %v, not %v", c.inputs[1+i], s, channels[:1])
		}
		if constants[i], err = broadcast(data, channels, x.shape); err != nil {
			return value{}, err
		}
	}
	scale, bias, mean, variance := constants[0], constants[1], constants[2], constants[3]
	epsilon := float64(c.float("epsilon", 1e-5))
	for i, v := range variance {
		sd := math.Sqrt(float64(v) + epsilon)
		if !(sd > 0) {
			return value{}, errors.New("a variance is not positive")
		}
		scale[i] = float32(float64(scale[i]) / sd)
	}
	x = c.emitPeriodic(subtract, x, mean)
	x = c.emitPeriodic(multiply, x, scale)
	return c.emitPeriodic(add, x, bias), nil
}
