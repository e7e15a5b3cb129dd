package infer

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"

	"reefnode/models/onnx"
)

func TestShapesInAndOut(t *testing.T) {
	dir := t.TempDir()
	o := Options{filepath.Join(dir, "m.onnx"), filepath.Join(dir, "in.npy"), filepath.Join(dir, "out.npy"), 2, 2}
	g := onnx.NewGraph("turn", 2, 3)
	model := g.Encode(g.Node("Transpose", onnx.Attributes{"perm": []int{0, 2, 1}}, onnx.Input), []int{3, 2}, nil)
	run := func(shape ...int) error {
		var in bytes.Buffer
		err := write(&in, []float32{1, 2, 3, 4, 5, 6}, shape)
		if err := errors.Join(err, os.WriteFile(o.In, in.Bytes(), 0o600), os.WriteFile(o.Model, model, 0o600)); err != nil {
			t.Fatal(err)
		}
		_, err = Run(t.Context(), o)
		return err
	}
	for _, c := range [][2][]int{{{1, 2, 3}, {1, 3, 2}}, {{2, 3}, {1, 3, 2}}, {{1, 6}, {1, 6}}, {{6}, {1, 6}}} {
		if err := run(c[0]...); err != nil {
			t.Fatal(err)
		}
		file, _ := os.ReadFile(o.Out)
		r, err := npy.NewReader(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		var got []float32
		if err := r.Read(&got); err != nil || !slices.Equal(r.Header.Descr.Shape, c[1]) || !slices.Equal(got, []float32{1, 4, 2, 5, 3, 6}) {
			t.Errorf("shape %v gives %v of shape %v (error %v)", c[0], got, r.Header.Descr.Shape, err)
		}
	}
	for _, input := range []string{o.In, o.Model} {
		if _, err := Run(t.Context(), Options{o.Model, o.In, input, 1, 1}); err == nil || !strings.Contains(err.Error(), "will not be replaced") {
			t.Errorf("writing over %s gives error %v", input, err)
		}
	}
	if err := run(1<<30, 2, 3); err == nil || !strings.Contains(err.Error(), "truncated") {
		t.Errorf("a header that promises too much gives error %v", err)
	}
	if err := run(1, 3, 2); err == nil || !strings.Contains(err.Error(), "takes rows of 2×3") {
		t.Errorf("swapped axes give error %v", err)
	}
}
