// Package infer runs an ONNX model on a NumPy file, and times it.
package infer

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"codeberg.org/sbinet/npyio/npy"

	"reefnode/internal/whole"
	"reefnode/models/onnx"
)

// Options say what to run, and how.
type Options struct {
	Model, In, Out  string // paths
	Repeat, Threads int    // each at least 1
}

// Result describes a run.
type Result struct {
	Shape    []int   `json:"shape"` // of the output
	MedianMS float64 `json:"median_ms"`
	Kernels  string  `json:"kernels"`
	Threads  int     `json:"threads"`
}

// Run evaluates the model on the input, and writes the answer.
func Run(ctx context.Context, o Options) (*Result, error) {
	if _, err := os.Stat(o.Out); err == nil && filepath.Ext(o.Out) != ".npy" || whole.Same(o.Out, o.In) {
		return nil, fmt.Errorf("%s: it is the input, or not a .npy file, so it will not be replaced", o.Out)
	}
	model, err := onnx.Open(o.Model)
	if err != nil {
		return nil, err
	}
	x, flattened, err := readRows(o.In, model)
	if err != nil {
		return nil, whole.Blame(o.In, err)
	}
	rows := len(x) / model.Inputs()
	y := make([]float32, rows*model.Outputs())
	r := &Result{Shape: model.ResultShape(rows), Kernels: model.Engine(), Threads: min(o.Threads, runtime.GOMAXPROCS(0))}
	if flattened {
		r.Shape = []int{rows, model.Outputs()}
	}
	session := model.NewParallelSession(r.Threads)
	times := make([]time.Duration, o.Repeat)
	for i := range times {
		start := time.Now()
		err := session.Run(x, y)
		times[i] = time.Since(start)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	slices.Sort(times)
	r.MedianMS = times[o.Repeat/2].Seconds() * 1e3
	return r, whole.File(o.Out, func(w io.Writer) error { return write(w, y, r.Shape) })
}

// write gives numbers as a .npy file. Package npy's writer takes a microsecond
// for each, and a shape only from nested arrays.
func write(w io.Writer, y []float32, shape []int) error {
	const start, alignment = "\x93NUMPY\x01\x00", 64
	var sizes strings.Builder
	for _, n := range shape {
		fmt.Fprintf(&sizes, "%d, ", n)
	}
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }", strings.TrimSpace(sizes.String()))
	text += strings.Repeat(" ", alignment-1-(len(start)+2+len(text))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(text))), text...))
	return cmp.Or(err, binary.Write(w, binary.LittleEndian, y))
}

// readRows takes one row of the model's input, or a batch of them. Rows of
// several axes may be flattened, and it says so.
func readRows(path string, model *onnx.Model) (x []float32, flattened bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	r, err := npy.NewReader(file)
	if err != nil {
		return nil, false, fmt.Errorf("not a whole .npy file: %w", err)
	}
	h, row := r.Header.Descr, model.InputShape()
	rows := rowsOf(h.Shape, row)
	if flattened = rows < 1; flattened {
		rows = rowsOf(h.Shape, []int{model.Inputs()})
	}
	switch {
	case npy.TypeFrom(h.Type) != reflect.TypeFor[float32]():
		return nil, false, fmt.Errorf("it holds %s, and the model takes float32", h.Type)
	case rows < 1:
		return nil, false, fmt.Errorf("its shape is %v, and the model takes rows of %s", h.Shape, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", "×"))
	case h.Fortran:
		return nil, false, errors.New("it is in Fortran order: save numpy.ascontiguousarray of it")
	}
	// npy reads one number at a time, and trusts the header for their count.
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(h.Type, ">") {
		order = binary.BigEndian
	}
	width := model.Inputs()
	x = make([]float32, 0, min(rows, int(info.Size()/4)/width)*width)
	for each := 1 + 1<<14/width; rows > 0; rows -= each {
		n := min(each, rows) * width
		x = slices.Grow(x, n)[:len(x)+n]
		if err := binary.Read(file, order, x[len(x)-n:]); err != nil {
			return nil, false, fmt.Errorf("it is truncated: %w", err)
		}
	}
	return x, flattened, nil
}

// rowsOf returns how many rows of one shape another holds, or 0.
func rowsOf(shape, row []int) int {
	switch {
	case slices.Equal(shape, row):
		return 1
	case len(shape) > 0 && slices.Equal(shape[1:], row):
		return shape[0]
	}
	return 0
}
