// Package infer runs an ONNX model on a NumPy file, and times it.
package infer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"time"

	"codeberg.org/sbinet/npyio/npy"

	"reefnode/internal/vec"
	"reefnode/internal/whole"
	"reefnode/models/onnx"
)

// Result describes a run.
type Result struct {
	Shape    [2]int  `json:"shape"` // of the output
	MedianMS float64 `json:"median_ms"`
	Kernels  string  `json:"kernels"`
}

// Run evaluates the model repeat times on the rows of in, and writes the answer
// to out.
func Run(modelPath, in, out string, repeat int) (*Result, error) {
	model, err := onnx.Open(modelPath)
	if err != nil {
		return nil, err
	}
	x, err := readRows(in, model.Inputs())
	if err != nil {
		return nil, whole.Blame(in, err)
	}
	rows, width := len(x)/model.Inputs(), model.Outputs()
	y := make([]float32, rows*width)
	session := model.NewSession()
	times := make([]time.Duration, repeat)
	for i := range times {
		start := time.Now()
		if err := session.Run(x, y); err != nil {
			return nil, whole.Blame(in, err)
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)

	// npy takes the shape from the type, so the rows must be arrays.
	matrix := reflect.MakeSlice(reflect.SliceOf(reflect.ArrayOf(width, reflect.TypeFor[float32]())), rows, rows)
	for i := range rows {
		reflect.Copy(matrix.Index(i), reflect.ValueOf(y[i*width:(i+1)*width]))
	}
	err = whole.File(out, func(w io.Writer) error { return npy.Write(w, matrix.Interface()) })
	return &Result{[2]int{rows, width}, times[repeat/2].Seconds() * 1e3, vec.Name()}, err
}

func readRows(path string, width int) ([]float32, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := npy.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("not a whole .npy file: %w", err)
	}
	h := r.Header.Descr
	switch {
	case npy.TypeFrom(h.Type) != reflect.TypeFor[float32]():
		return nil, fmt.Errorf("it holds %s, and the model takes float32", h.Type)
	case len(h.Shape) == 0 || len(h.Shape) > 2 || h.Shape[len(h.Shape)-1] != width || h.Shape[0] < 1:
		return nil, fmt.Errorf("its shape is %v, and the model takes rows of %d", h.Shape, width)
	case h.Fortran:
		return nil, errors.New("it is in Fortran order: save numpy.ascontiguousarray of it")
	case len(h.Shape) == 2 && h.Shape[0] > len(file)/4/width:
		return nil, errors.New("it is truncated")
	}
	var x []float32
	if err := r.Read(&x); err != nil {
		return nil, fmt.Errorf("it is truncated: %w", err)
	}
	return x, nil
}
