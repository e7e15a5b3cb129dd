package onnx

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// ReadFile returns a model as self-contained bytes for Load, with any external
// weights copied in under Open's rules. It does not check that the model runs.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if _, err := decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var r reader
	from := &source{folder: filepath.Dir(path)}
	defer from.close()
	inline := func(f field) message { return r.inline(f, from) }
	within := func(number protowire.Number, edit func(field) message) func(field) message {
		return func(f field) message { return r.rewrite(f.data, number, edit) }
	}
	data = r.rewrite(data, modelGraph, func(graph field) message {
		nodes := r.rewrite(graph.data, graphNode, within(nodeAttribute, within(attributeTensor, inline)))
		return r.rewrite(nodes, graphInitializer, inline)
	})
	if r.err != nil {
		return nil, fmt.Errorf("%s: %w", path, r.err)
	}
	return data, nil
}

// rewrite copies a message, passing each field of one number through edit.
func (r *reader) rewrite(data []byte, number protowire.Number, edit func(field) message) message {
	m := make(message, 0, len(data))
	for f := range r.fields(data) {
		if f.number == number {
			m = m.bytes(number, edit(f))
		} else {
			m = append(m, f.whole...)
		}
	}
	return m
}

// inline returns a tensor with its numbers inside it.
func (r *reader) inline(in field, from *source) message {
	t := r.tensor(in)
	if !t.external {
		return in.data
	}
	data, err := t.bytes(from)
	if r.inlined += len(data); r.inlined > maxFile {
		err = errors.New("the weights pass the 2 GB that one file can hold")
	}
	if err != nil {
		r.err = fmt.Errorf("tensor %q: %w", t.name, err)
	}
	var m message
	for f := range r.message(in) {
		if f.number != tensorExternalData && f.number != tensorDataLocation {
			m = append(m, f.whole...)
		}
	}
	return m.bytes(tensorRawData, data)
}

// WithMetadata returns a copy of a model with the given pairs added to its
// metadata, in place of any with the same keys.
func WithMetadata(data []byte, pairs map[string]string) ([]byte, error) {
	f, err := decode(data)
	if err != nil {
		return nil, err
	}
	maps.Copy(f.metadata, pairs)
	m := encodeMetadata(f.metadata)
	var r reader
	for f := range r.fields(data) {
		if f.number != modelMetadata {
			m = append(m, f.whole...)
		}
	}
	return m, nil
}

func encodeMetadata(pairs map[string]string) (m message) {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		m = m.bytes(modelMetadata, encodeEntry(key, pairs[key]))
	}
	return m
}
