package onnx

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime/metrics"
	"testing"
)

func seedModels() [][]byte {
	models := [][]byte{externalModel("location", "weights", "offset", "4")}
	for _, c := range operatorCases {
		models = append(models, c.model)
	}
	for seed := range uint64(30) {
		models = append(models, randomModel(seed))
	}
	// The official cases have every operator and attribute.
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("REEFNODE_ONNX_TESTS"), "test_*", "model.onnx"))
	for _, path := range paths {
		if data := withConstants(path); data != nil {
			models = append(models, data)
		}
	}
	return models
}

// withConstants returns a small official case of one supported node, with all
// inputs but the first made constants, or else nil.
func withConstants(path string) []byte {
	data, _ := os.ReadFile(path)
	if f, err := decode(data); err != nil || len(f.nodes) != 1 || operators[f.nodes[0].op].lower == nil || !f.outputs[0].elem.real() {
		return nil
	}
	inputs, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*", "input_[1-9].pb"))
	for _, input := range inputs {
		t, _ := os.ReadFile(input)
		data = message(data).bytes(modelGraph, message{}.bytes(graphInitializer, t))
	}
	if len(data) > 2000 {
		return nil
	}
	return data
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// wantRefusedOrRun holds the loader to its promise: a one-line error, or a model
// that runs, in memory that the allowance and the file's size bound.
func wantRefusedOrRun(t *testing.T, size int, read func() (*file, error)) {
	const allowance = 1 << 18
	before := allocated()
	var s *selection
	var p *program
	f, err := read()
	if err == nil {
		s, err = selectAnswer(f)
	}
	if err == nil {
		describe(s)
		p, err = compile(s, &source{}, allowance)
	}
	if err != nil {
		wantError(t, err, "")
	} else if p.work < 1<<26 && p.input.size < allowance {
		_ = p.newRunner(1).run(2, make(floats, 2*p.input.size), make(floats, 2*p.output.size))
	}
	if used := allocated() - before; used > uint64(64*allowance+4096*size) {
		t.Errorf("%d bytes of model took %d of memory, for %v", size, used, describe(s).Operators)
	}
}

func FuzzLoad(f *testing.F) {
	for _, model := range seedModels() {
		f.Add(model)
	}
	for _, model := range refusals {
		f.Add(model)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		wantRefusedOrRun(t, len(data), func() (*file, error) {
			skim(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
			return decode(data)
		})
	})
}
