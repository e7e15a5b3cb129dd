package onnx

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"unsafe"
)

// tensor is a TensorProto. Its numbers are read only if the answer needs them.
type tensor struct {
	name     string
	elem     dataType
	dims     []int64
	data     []byte  // little-endian
	ints     []int64 // in place of data: integers, or the bits of 16-bit floats
	skimmed  []int64 // or else an offset and a length in the model's file
	external bool
	where    map[string]string // if external: location, offset and length
}

func (t *tensor) size() (int, error) {
	size, bound := int64(1), int64(1)
	for _, d := range t.dims {
		if d < 0 || d > maxElements/bound || len(t.dims) > maxRank {
			return 0, fmt.Errorf("shape %v must hold at most %d elements on %d axes", t.dims, maxElements, maxRank)
		}
		size, bound = size*d, bound*max(d, 1)
	}
	return int(size), nil
}

// open checks the tensor, and returns its bytes and the number of its elements.
func (t *tensor) open(from *source) (io.Reader, int, error) {
	width := widths[t.elem]
	size, err := t.size()
	switch {
	case err != nil:
		return nil, 0, err
	case width == 0:
		return nil, 0, fmt.Errorf("is %v, which is not supported", t.elem)
	case len(t.ints) == size && size > 0 && !t.external:
		var data []byte
		for _, v := range t.ints {
			data = binary.LittleEndian.AppendUint64(data, uint64(v))[:len(data)+width]
		}
		return bytes.NewReader(data), size, nil
	}
	r, err := from.open(t, int64(size)*int64(width))
	return r, size, err
}

func (t *tensor) bytes(from *source) ([]byte, error) {
	r, size, err := t.open(from)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size*widths[t.elem])
	_, err = io.ReadFull(r, data)
	return data, err
}

// readReals fills dst from r.
func readReals(dst []float32, r *bufio.Reader, elem dataType) error {
	width, order := widths[elem], binary.LittleEndian
	for len(dst) > 0 {
		part := dst[:min(len(dst), r.Size()/width)]
		room, err := r.Peek(len(part) * width)
		if err != nil {
			return err
		}
		switch elem {
		case float32Type:
			// Every processor that reefnode is built for is little-endian.
			copy(unsafe.Slice((*byte)(unsafe.Pointer(&part[0])), len(room)), room)
		case float64Type:
			for i := range part {
				part[i] = float32(math.Float64frombits(order.Uint64(room[8*i:])))
			}
		case bfloat16Type:
			for i := range part {
				part[i] = math.Float32frombits(uint32(order.Uint16(room[2*i:])) << 16)
			}
		default:
			for i := range part {
				part[i] = widen(order.Uint16(room[2*i:]))
			}
		}
		dst = dst[len(part):]
		_, _ = r.Discard(len(room)) // they are buffered
	}
	return nil
}

// widen converts a float16: the product moves the exponent's bias, and makes a
// denormal normal.
func widen(half uint16) float32 {
	sign, rest := uint32(half&0x8000)<<16, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112
}

// wholeNumbers converts the bytes of an integer or boolean tensor.
func wholeNumbers(data []byte, elem dataType) []float64 {
	list := make([]float64, len(data)/widths[elem])
	for i := range list {
		switch elem {
		case int64Type:
			list[i] = float64(int64(binary.LittleEndian.Uint64(data[8*i:])))
		case int32Type:
			list[i] = float64(int32(binary.LittleEndian.Uint32(data[4*i:])))
		default:
			list[i] = float64(min(data[i], 1))
		}
	}
	return list
}
