//go:build ort

package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"reefnode/models/internal/compute"
)

// network is a model as ONNX Runtime is given it.
type network struct {
	file                    origin
	input, output, provider string
	sizes                   []int // of the input, with 0 for a free batch size

	// What measure finds: the rows of one call, unless it takes any number, and their shapes.
	rows int
	shapes
}

// runtimeSession is ONNX Runtime's session, or why there is none.
type runtimeSession struct {
	*network
	session *ort.DynamicAdvancedSession
	err     error
}

func (n *network) start(threads int) *runtimeSession {
	s := &runtimeSession{network: n}
	options, err := ort.NewSessionOptions()
	if s.err = err; err != nil {
		return s
	}
	defer release(options)
	if err := cmp.Or(options.SetIntraOpNumThreads(threads), useProvider(options, n.provider)); err != nil {
		s.err = fmt.Errorf("provider %s: %w", n.provider, err)
		return s
	}
	if in, out := []string{n.input}, []string{n.output}; n.file.path != "" {
		s.session, s.err = ort.NewDynamicAdvancedSession(n.file.path, in, out, options)
	} else {
		s.session, s.err = ort.NewDynamicAdvancedSessionWithONNXData(n.file.data, in, out, options)
	}
	if s.err == nil {
		runtime.AddCleanup(s, release, s.session)
	}
	return s
}

// close leaves it to start's cleanup, since sessions may share s.
func (*runtimeSession) close() {}

// call runs an input whose first axis has some size. With no out it makes one.
func (s *runtimeSession) call(first int, in, out []float32, shape []int) ([]float32, []int, error) {
	defer runtime.KeepAlive(s)
	if s.err != nil {
		return nil, nil, s.err
	}
	x, err := ort.NewTensor(append(ort.Shape{int64(first)}, converted[int64](s.sizes[1:])...), in)
	if err != nil {
		return nil, nil, err
	}
	defer release(x)
	results := []ort.Value{nil}
	if len(shape) > 0 {
		if results[0], err = ort.NewTensor(converted[int64](shape), out); err != nil {
			return nil, nil, err
		}
	}
	err = s.session.Run([]ort.Value{x}, results)
	if results[0] != nil {
		defer release(results[0])
	}
	y, ok := results[0].(*ort.Tensor[float32])
	if err != nil || !ok || len(y.GetData()) == 0 {
		return nil, nil, cmp.Or(err, errors.New("the answer is not a tensor of float32"))
	}
	if out == nil {
		return slices.Clone(y.GetData()), converted[int](y.GetShape()), nil
	}
	copy(out, y.GetData())
	return out, shape, nil
}

// measure finds the shapes by running the model, twice, to see whether the first
// row's answer depends on the other rows. So what fails does so at load.
func (s *runtimeSession) measure() (shapes, error) {
	rows, width := max(s.sizes[0], 1), compute.Product(s.sizes[1:])
	in := make([]float32, max(rows, 2)*width)
	for i := range in {
		in[i] = float32(i*7%11+1) / 12
	}
	y, shape, err := s.call(rows, in[:rows*width], nil, nil)
	if err != nil {
		return shapes{}, err
	}
	stacked := len(s.sizes) > 1 && len(shape) > 0 && shape[0]%rows == 0
	if s.sizes[0] != 1 && stacked {
		compute.Fill(in[width:], 0.9)
		other, _, err := s.call(len(in)/width, in, nil, nil)
		if err != nil {
			return shapes{}, err
		}
		near := func(a, b float32) bool { return !(math.Abs(float64(a-b)) > 1e-2*(1e-2+math.Abs(float64(a)))) }
		each := len(y) / rows
		stacked = len(other) == each*len(in)/width && slices.EqualFunc(y[:each], other[:each], near)
	}
	switch s.rows = s.sizes[0]; {
	case stacked:
		shape[0] /= rows
		s.shapes = shapes{in: s.sizes[1:], out: shape, stacked: true}
	case s.rows == 0:
		return shapes{}, errors.New("the model would mix the rows of a batch")
	case s.rows == 1 && len(s.sizes) > 1:
		s.shapes = shapes{in: s.sizes[1:], out: shape}
	default:
		s.rows, s.shapes = 1, shapes{in: s.sizes, out: shape}
	}
	return s.shapes, nil
}

// run gives images one at a time, so that a GPU never meets a new shape on a dive.
func (s *runtimeSession) run(rows int, in, out []float32) error {
	const longest = 1024
	inputs, outputs, most := compute.Product(s.in), compute.Product(s.out), cmp.Or(s.rows, longest)
	if s.rows == 0 && len(s.sizes) >= 4 {
		most = 1
	}
	for i := 0; i < rows; i += most {
		n := min(most, rows-i)
		x, y, shape := in[i*inputs:][:n*inputs], out[i*outputs:][:n*outputs], slices.Clone(s.out)
		if n < s.rows {
			x, y, n = append(slices.Clip(x), make([]float32, (s.rows-n)*inputs)...), make([]float32, s.rows*outputs), s.rows
		}
		if s.stacked {
			shape[0] *= n
		}
		if _, _, err := s.call(cmp.Or(s.sizes[0], n), x, y, shape); err != nil {
			return fmt.Errorf("ONNX Runtime: %w", err)
		}
		copy(out[i*outputs:], y)
	}
	return nil
}
