package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// tensor is a TensorProto. Its numbers are read only if the answer needs them.
type tensor struct {
	name     string
	elem     dataType
	dims     []int64
	data     []byte // little-endian
	ints     []int64
	external bool
	where    map[string]string // if external: location, offset and length
}

// floats returns a new copy of the numbers. They are read from folder, which
// may be nil, if the tensor is external.
func (t *tensor) floats(folder *folder) ([]float32, shape, error) {
	if t.elem != float32Type {
		return nil, nil, fmt.Errorf("is %v, not float32", t.elem)
	}
	s, err := newShape(t.dims, maxElements)
	if err != nil {
		return nil, nil, err
	}
	data := t.data
	if t.external {
		if data, err = folder.read(t.where, 4*s.size()); err != nil {
			return nil, nil, fmt.Errorf("external weights in %q: %w", t.where["location"], err)
		}
	}
	if len(data) != 4*s.size() {
		return nil, nil, fmt.Errorf("has %d bytes where shape %v needs %d", len(data), s, 4*s.size())
	}
	values := make([]float32, s.size())
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		if math.IsNaN(float64(values[i])) {
			return nil, nil, fmt.Errorf("element %d is NaN", i)
		}
	}
	return values, s, nil
}

func (t *tensor) isFalse() bool {
	return t.elem == boolType && (slices.Equal(t.data, []byte{0}) || slices.Equal(t.ints, []int64{0}))
}

// bytes reads an external tensor.
func (t *tensor) bytes(folder *folder) ([]byte, error) {
	s, err := newShape(t.dims, maxElements)
	if err != nil {
		return nil, err
	}
	width := map[dataType]int{float32Type: 4, 6: 4, int64Type: 8, boolType: 1, 10: 2, 11: 8}[t.elem]
	data, err := folder.read(t.where, width*s.size())
	if err != nil {
		return nil, fmt.Errorf("external weights in %q: %w", t.where["location"], err)
	}
	return data, nil
}
