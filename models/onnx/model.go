package onnx

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"reefnode/models/internal/compute"
)

// Model is a network ready to run. It is immutable, and safe to share.
type Model struct {
	shapes
	description Description
	engine      string
	start       func(threads int) backend
}

// shapes are those of one row.
type shapes struct {
	in      []int
	out     []int // as the graph gives it for one row
	stacked bool  // the output's first axis grows with the batch
}

// Load reads a self-contained model; one with external weights is refused. The
// model keeps no reference to data.
func Load(data []byte) (*Model, error) {
	return load(data, &source{}, origin{data: data})
}

// Open reads a model from a file, and any external weights from the file's
// folder. A path to weights that leaves that folder is refused. It takes half
// the memory that ReadFile and Load do.
func Open(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	from := &source{folder: filepath.Dir(path), own: io.NewSectionReader(file, 0, info.Size())}
	defer from.close()
	var m *Model
	var data []byte
	if info.Size() > maxFile {
		return nil, fmt.Errorf("%s: not an ONNX model, which is at most 2 GB", path)
	}
	if info.Mode().IsRegular() {
		data = skim(from.own)
	} else if data, err = io.ReadAll(io.LimitReader(file, maxFile)); err != nil {
		return nil, err
	}
	if data == nil {
		err = errors.New("truncated, or not an ONNX model")
	} else {
		m, err = load(data, from, origin{path: path})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// origin is a model whole: its path, or else its bytes.
type origin struct {
	path string
	data []byte
}

// load takes a model's bytes, perhaps skimmed.
func load(data []byte, from *source, whole origin) (*Model, error) {
	f, err := decode(data)
	if err != nil {
		return nil, err
	}
	s, err := selectAnswer(f)
	if err != nil {
		return nil, err
	}
	m := &Model{description: describe(s)}
	if err := m.prepare(s, from, whole); err != nil {
		return nil, err
	}
	return m, nil
}

// Inputs returns the number of values in a row of input.
func (m *Model) Inputs() int { return compute.Product(m.in) }

// Outputs returns the number of values in a row of the answer.
func (m *Model) Outputs() int { return compute.Product(m.out) }

// InputShape returns the input's shape after the batch axis, such as
// [3 224 224] for an image with its channels first.
func (m *Model) InputShape() []int { return slices.Clone(m.in) }

// ResultShape returns the shape that the graph gives its answer for so many
// rows. If that has no batch axis, several rows have one added.
func (m *Model) ResultShape(rows int) []int {
	shape := slices.Clone(m.out)
	if m.stacked {
		shape[0] *= rows
	} else if rows != 1 {
		shape = slices.Insert(shape, 0, rows)
	}
	return shape
}

// Metadata returns a copy of the file's pairs of strings.
func (m *Model) Metadata() map[string]string { return maps.Clone(m.description.Metadata) }

// Engine says what runs the model: the built-in executor's kernels ("avx512",
// "avx2", "neon" or "go"), or "onnxruntime" and its provider.
func (m *Model) Engine() string { return m.engine }
