package onnx

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Model is a network ready to run. It is immutable, and safe to share.
type Model struct {
	program           program
	description       Description
	inShape, outShape []int
}

// Load reads a self-contained model; one with external weights is refused. The
// model keeps no reference to data.
func Load(data []byte) (*Model, error) { return load(data, nil) }

// Open reads a model from a file, and any external weights from the file's
// folder. A path to weights that leaves that folder is refused.
func Open(path string) (*Model, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := load(data, &folder{filepath.Dir(path)})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func load(data []byte, folder *folder) (*Model, error) {
	f, err := decode(data)
	if err != nil {
		return nil, err
	}
	return compile(f, folder)
}

// Inputs returns the number of values in a row of input.
func (m *Model) Inputs() int { return m.program.in.width }

// Outputs returns the number of values in a row of the graph's first output.
func (m *Model) Outputs() int { return m.program.out.width }

// InputShape returns the input's shape after the batch axis, such as
// [3 224 224] for an image with its channels first.
func (m *Model) InputShape() []int { return slices.Clone(m.inShape) }

// OutputShape returns the output's shape after the batch axis.
func (m *Model) OutputShape() []int { return slices.Clone(m.outShape) }

// Metadata returns a copy of the file's pairs of strings.
func (m *Model) Metadata() map[string]string { return maps.Clone(m.description.Metadata) }
