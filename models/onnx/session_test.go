package onnx

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"
)

func randomLayers(widths ...int) []Layer {
	var layers []Layer
	for i, out := range widths[1:] {
		layers = append(layers, Layer{widths[i], out, random(widths[i] * out), random(out), "Tanh"})
	}
	return layers
}

func TestWrittenModelMatchesPlainArithmetic(t *testing.T) {
	layers := randomLayers(5, 17, 4, 3)
	layers[1].Bias = nil
	in := random(20 * 5)
	var want floats
	for x := range slices.Chunk(in, 5) {
		for _, l := range layers {
			y := make(floats, l.Out)
			copy(y, l.Bias)
			for i, w := range l.Weights {
				y[i%l.Out] += x[i/l.Out] * w
			}
			x = each(y, math.Tanh)
		}
		want = append(want, x...)
	}
	wantClose(t, run(t, mustLoad(t, EncodeDense("net", layers, nil)), in), want)
}

func TestWrittenModelIsRepeatableAndDescribed(t *testing.T) {
	layers, metadata := randomLayers(3, 2), map[string]string{"a": "1", "b": "2", "c": "3", "d": ""}
	data := EncodeDense("net", layers, metadata)
	for range 10 {
		if !bytes.Equal(data, EncodeDense("net", layers, metadata)) {
			t.Fatal("the bytes differ")
		}
	}
	m := mustLoad(t, data)
	m.Describe().Metadata["a"] = "changed"
	m.Describe().Inputs[0].Shape[0] = "changed"
	want := Description{
		Name: "net", Opset: 13, Producer: "reefnode", Parameters: 8, Metadata: metadata,
		Inputs: []Port{{"input", []string{"batch", "3"}}}, Outputs: []Port{{"output", []string{"batch", "2"}}},
		Operators: map[string]int{"Gemm": 1, "Tanh": 1},
	}
	if got := m.Describe(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestARowIsTheSameInAnyBatchOnAnyGoroutine(t *testing.T) {
	layers := randomLayers(9, 35, 3)
	layers[1].Activation = "Softmax"
	m := mustLoad(t, EncodeDense("net", layers, nil))
	const rows = 7 * 100
	in := random(rows * 9)
	want := run(t, m, in)
	var wg sync.WaitGroup
	for _, size := range []int{1, 7, 350} {
		wg.Go(func() {
			s, got := m.NewSession(), make(floats, len(want))
			for i := 0; i < rows; i += size {
				if err := s.Run(in[i*9:][:size*9], got[i*3:][:size*3]); err != nil {
					t.Error(err)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("batches of %d give another answer", size)
			}
		})
	}
	wg.Wait()
}

func TestMemoryIsBoundedAndReused(t *testing.T) {
	s := mustLoad(t, EncodeDense("deep", randomLayers(slices.Repeat([]int{8}, 10)...), nil)).NewSession()
	in, out := random(1000*8), make(floats, 1000*8)
	allocs := testing.AllocsPerRun(2, func() {
		if err := s.Run(in, out); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 || len(s.backend.(*runner).lanes[0].memory) > 2*16*maxBlockRows {
		t.Errorf("%v allocations a call, and %d elements held", allocs, len(s.backend.(*runner).lanes[0].memory))
	}
}

func TestRunChecksLengths(t *testing.T) {
	s := mustLoad(t, EncodeDense("net", randomLayers(3, 2), nil)).NewSession()
	wantError(t, s.Run(make(floats, 4), make(floats, 2)), "rows of 3 values")
	wantError(t, s.Run(make(floats, 6), make(floats, 2)), "room for 2")
	if err := s.Run(nil, nil); err != nil {
		t.Errorf("an empty batch: %v", err)
	}
}

func TestThreadsShareALongBatch(t *testing.T) {
	m := mustLoad(t, EncodeDense("net", randomLayers(40, 70, 3), nil))
	in := random(1001 * 40)
	wantSameOnThreads(t, m, in, run(t, m, in))
}

// The network has each kind of step that an image model does, and a dense layer
// large enough to be held compactly.
func TestAnImageModelAllocatesNothing(t *testing.T) {
	g := NewGraph("image", 3, 72, 72)
	conv := func(x string, filters, channels, groups int) string {
		w := g.Floats(random(filters*channels*9), filters, channels, 3, 3)
		return g.Node("Tanh", nil, g.Node("Conv", Attributes{"pads": []int{1, 1, 1, 1}, "group": groups}, x, w))
	}
	x := conv(conv(conv(Input, 16, 3, 1), 16, 16, 1), 16, 1, 16)
	x = g.Node("Mul", nil, x, g.Node("Softmax", Attributes{"axis": 1}, g.Node("GlobalAveragePool", nil, x)))
	x = g.Node("Flatten", nil, g.Node("MaxPool", Attributes{"kernel_shape": []int{4, 4}, "strides": []int{4, 4}}, x))
	dense := randomLayers(16*18*18, 410)
	m := mustLoad(t, g.Encode(g.Dense(x, dense...), []int{410}, nil))
	in, got := random(m.Inputs()), make(floats, 410)
	want := run(t, mustLoad(t, EncodeDense("head", dense, nil)), run(t, mustLoad(t, g.Encode(x, []int{16 * 18 * 18}, nil)), in))
	for threads := 1; threads <= 2; threads++ {
		s := m.NewParallelSession(threads)
		allocs := testing.AllocsPerRun(2, func() { _ = s.Run(in, got) })
		if near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }; allocs != 0 || !slices.EqualFunc(got, want, near) {
			t.Errorf("%d threads: %v allocations a call, or a wrong answer", threads, allocs)
		}
	}
}
