package onnx

import (
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxFile is the most bytes in a protocol buffer.
const maxFile = 1<<31 - 1

// skim reads a model but for its large weights, so that they are never in memory
// beside their packed form. In place of each it leaves a tensorSkimmed field
// with the offset and the length. It returns nil for a file that is not whole.
func skim(file *io.SectionReader) []byte {
	return skimWithin(file, 0, file.Size(), modelGraph, graphInitializer, tensorRawData)
}

// skimWithin copies the fields between two offsets, following a path of field numbers.
func skimWithin(file io.ReaderAt, at, end int64, path ...protowire.Number) message {
	const large, longestHead = 4096, 20
	m, room := message{}, make([]byte, longestHead)
	for at < end {
		head := room[:min(longestHead, end-at)]
		if _, err := file.ReadAt(head, at); err != nil {
			return nil
		}
		number, kind, n := protowire.ConsumeTag(head)
		if n < 0 {
			return nil
		}
		var length uint64
		k := protowire.ConsumeFieldValue(number, kind, head[n:])
		if kind == protowire.BytesType {
			length, k = protowire.ConsumeVarint(head[n:])
		}
		if at += int64(n + k); k < 0 || length > uint64(end-at) {
			return nil
		}
		switch {
		case number != path[0] || length < large:
			m = append(append(m, head[:n+k]...), make([]byte, length)...)
			if _, err := file.ReadAt(m[len(m)-int(length):], at); err != nil && length > 0 {
				return nil
			}
		case len(path) == 1:
			m = m.bytes(tensorSkimmed, protowire.AppendVarint(protowire.AppendVarint(nil, uint64(at)), length))
		default:
			inner := skimWithin(file, at, at+int64(length), path[1:]...)
			if inner == nil {
				return nil
			}
			m = m.bytes(number, inner)
		}
		at += int64(length)
	}
	return m
}
