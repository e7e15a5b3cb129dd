package onnx

import (
	"fmt"
	"strconv"
	"strings"
)

// batch stands for the size of the first axis of a value that has one row for
// each row of input.
const batch = -1

// The most elements in a constant, and in one row of a value. They keep a
// corrupt size from overflowing or from exhausting memory.
const (
	maxElements = 1 << 28
	maxWidth    = 1 << 22
)

type shape []int

func newShape(dims []int64, limit int64) (shape, error) {
	s, size := make(shape, len(dims)), int64(1)
	for i, d := range dims {
		if d < 1 || d > limit/size {
			return nil, fmt.Errorf("shape %v must hold between 1 and %d elements", dims, limit)
		}
		s[i], size = int(d), size*d
	}
	return s, nil
}

// size counts the elements, taking a batch as one row.
func (s shape) size() int {
	size := 1
	for _, d := range s {
		if d != batch {
			size *= d
		}
	}
	return size
}

func (s shape) String() string {
	names := make([]string, len(s))
	for i, d := range s {
		if names[i] = strconv.Itoa(d); d == batch {
			names[i] = "batch"
		}
	}
	return "[" + strings.Join(names, " ") + "]"
}

// rowAxis resolves an axis, which counts from the end if negative, and refuses
// the batch axis.
func (s shape) rowAxis(axis int64) (int, error) {
	i, rank := axis, int64(len(s))
	if i < 0 {
		i += rank
	}
	if i < 1 || i >= rank {
		return 0, fmt.Errorf("axis %d does not lie within a row of %v", axis, s)
	}
	return int(i), nil
}

// broadcast stretches a constant of shape from over the shape to, by NumPy's
// rule. The result is one period: repeated, it covers any number of rows.
func broadcast(data []float32, from, to shape) ([]float32, error) {
	mismatch := fmt.Errorf("a constant of shape %v does not broadcast to %v", from, to)
	if len(from) > len(to) {
		return nil, mismatch
	}
	for len(from) > 0 && from[0] == 1 {
		from = from[1:]
	}
	to = to[len(to)-len(from):]
	inner := 1
	for axis := len(from) - 1; axis >= 0; axis-- {
		switch from[axis] {
		case to[axis]:
		case 1:
			stretched := make([]float32, 0, len(data)*to[axis])
			for i := 0; i < len(data); i += inner {
				for range to[axis] {
					stretched = append(stretched, data[i:i+inner]...)
				}
			}
			data = stretched
		default:
			return nil, mismatch
		}
		inner *= to[axis]
	}
	return data, nil
}
