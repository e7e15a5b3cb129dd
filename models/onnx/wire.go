package onnx

import (
	"fmt"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// field is one field of a protocol buffer.
type field struct {
	number protowire.Number
	kind   protowire.Type
	scalar uint64 // of a varint or a fixed32
	data   []byte // of a string, a message or a packed list; not copied
	whole  []byte // the field as written, with its tag
}

// reader takes protocol buffers apart. It keeps its first error and yields no
// field after it, so that callers check once, at the end.
type reader struct {
	err      error
	inlined  int // bytes of external weights
	messages int // read so far
	depth    int // of graphs
}

func (r *reader) fields(b []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(b) > 0 && r.err == nil {
			var f field
			var n int
			start := b
			if f.number, f.kind, n = protowire.ConsumeTag(b); !r.skip(&b, n) {
				return
			}
			switch f.kind {
			case protowire.VarintType:
				f.scalar, n = protowire.ConsumeVarint(b)
			case protowire.Fixed32Type:
				var bits uint32
				bits, n = protowire.ConsumeFixed32(b)
				f.scalar = uint64(bits)
			case protowire.BytesType:
				f.data, n = protowire.ConsumeBytes(b)
			default:
				n = protowire.ConsumeFieldValue(f.number, f.kind, b)
			}
			if !r.skip(&b, n) {
				return
			}
			if f.whole = start[:len(start)-len(b)]; !yield(f) {
				return
			}
		}
	}
}

// skip moves past the n bytes that protowire took; a negative n is its error.
func (r *reader) skip(b *[]byte, n int) bool {
	if n < 0 {
		r.err = protowire.ParseError(n)
		return false
	}
	*b = (*b)[n:]
	return true
}

func (r *reader) expect(f field, kind protowire.Type) field {
	if f.kind != kind && r.err == nil {
		r.err = fmt.Errorf("field %d has wire type %d, not %d", f.number, f.kind, kind)
	}
	return f
}

func (r *reader) bytes(f field) []byte { return r.expect(f, protowire.BytesType).data }

func (r *reader) string(f field) string { return string(r.bytes(f)) }

func (r *reader) message(f field) iter.Seq[field] {
	if r.messages++; r.messages > maxMessages {
		r.err = fmt.Errorf("more than %d messages", maxMessages)
	}
	return r.fields(r.bytes(f))
}

func (r *reader) int(f field) int64 { return int64(r.expect(f, protowire.VarintType).scalar) }

func (r *reader) float(f field) float32 {
	return math.Float32frombits(uint32(r.expect(f, protowire.Fixed32Type).scalar))
}

// appendInts reads a repeated integer, packed or not.
func (r *reader) appendInts(list []int64, f field) []int64 {
	if f.kind != protowire.BytesType {
		return append(list, r.int(f))
	}
	for b := f.data; len(b) > 0; {
		v, n := protowire.ConsumeVarint(b)
		if !r.skip(&b, n) {
			break
		}
		list = append(list, int64(v))
	}
	return list
}

// appendFloats reads a repeated float, packed or not, as little-endian bytes.
func (r *reader) appendFloats(list []byte, f field) []byte {
	if f.kind != protowire.BytesType {
		return protowire.AppendFixed32(list, math.Float32bits(r.float(f)))
	}
	return append(list, f.data...)
}

// message is a protocol buffer being written.
type message []byte

func (m message) int(number protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), uint64(v))
}

func (m message) bytes(number protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), v)
}

func (m message) string(number protowire.Number, v string) message {
	return m.bytes(number, []byte(v))
}
